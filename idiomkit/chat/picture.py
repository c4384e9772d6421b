"""A picture in a request, and the tokens that servers bill for it."""

import base64
import hashlib
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Self

_PIXELS_A_TOKEN = 750  # about what most servers count before they scale a picture down

# gpt-4o-mini bills by the tile, at the highest rate known. It first scales a picture down to these sides.
_BILLED_BY_TILE = "gpt-4o-mini"
_LONG_SIDE, _SHORT_SIDE, _TILE_SIDE = 2048, 768, 512  # pixels
_TOKENS_A_PICTURE, _TOKENS_A_TILE = 2833, 5667


@dataclass(frozen=True, slots=True)
class Picture:
    """An image for a request. The journal keeps only its digest."""

    source: bytes | Path  # a file is read again when it is sent, so that many pages need little memory
    digest: str
    media_type: str
    size: tuple[int, int]

    @classmethod
    def of(cls, source: bytes | Path) -> Self:
        """From a PNG, JPEG, WebP or GIF."""
        from PIL import Image

        content = _content(source)
        with Image.open(io.BytesIO(content)) as image:
            media_type = Image.MIME[image.format or ""]
            return cls(source, hashlib.sha256(content).hexdigest(), media_type, image.size)

    @property
    def name(self) -> str:
        return f"sha256:{self.digest}"

    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(_content(self.source)).decode()}"

    def likely_tokens(self, model: str) -> int:
        return self._tokens_by_tile() if _BILLED_BY_TILE in model else self._tokens_by_area()

    @property
    def most_tokens(self) -> int:
        """By the dearest way of billing, since a server may call any model by any name."""
        return max(self._tokens_by_tile(), self._tokens_by_area())

    def _tokens_by_area(self) -> int:
        return math.prod(self.size) // _PIXELS_A_TOKEN

    def _tokens_by_tile(self) -> int:
        scale = min(1, _LONG_SIDE / max(self.size), _SHORT_SIDE / min(self.size))
        tiles = math.prod(math.ceil(side * scale / _TILE_SIDE) for side in self.size)
        return _TOKENS_A_PICTURE + tiles * _TOKENS_A_TILE


def _content(source: bytes | Path) -> bytes:
    return source.read_bytes() if isinstance(source, Path) else source
