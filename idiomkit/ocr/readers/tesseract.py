"""The one place that runs Tesseract, through pytesseract: on one thread, with a time limit."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from idiomkit.errors import MissingError

BLOCK = 6  # Tesseract's page segmentation modes
LINE = 7
RAW_LINE = 13
TIMEOUT_SECONDS = 120.0
_THREAD_LIMIT = "OMP_THREAD_LIMIT"


class TesseractError(Exception):
    """Tesseract crashed or ran out of time, so the image is unread rather than empty."""


@dataclass(frozen=True)
class Word:
    """A word with its box in pixels. Words with the same `line` share a line of print."""

    text: str
    confidence: float  # 0 to 1
    left: int
    top: int
    right: int
    bottom: int
    line: int


def install_command(languages: Sequence[str]) -> str:
    """The command that installs Tesseract with these languages on this system."""
    if sys.platform == "darwin":
        return "brew install tesseract tesseract-lang"
    packages = (f"tesseract-ocr-{language.replace('_', '-')}" for language in languages)
    return " ".join(["sudo apt-get install tesseract-ocr", *packages])


def require(languages: Sequence[str] = ("eng",)) -> None:
    """Raise the missing-program error unless Tesseract and these languages are installed."""
    import pytesseract  # late, since it loads pandas where that is installed

    try:
        installed = pytesseract.get_languages()
    except OSError as error:
        raise MissingError(
            f"Tesseract is not installed. Install it with: {install_command(languages)}"
        ) from error
    if missing := [language for language in languages if language not in installed]:
        raise MissingError(
            f"Tesseract lacks the language data for {', '.join(missing)}. "
            f"Install it with: {install_command(missing)}"
        )


def read_words(
    image: Image.Image,
    languages: Sequence[str] = ("eng",),
    *,
    mode: int = BLOCK,
    timeout: float = TIMEOUT_SECONDS,
) -> list[Word]:
    """Return the words of an image of dark text on a light ground, in reading order."""
    return read_each([image], languages, mode=mode, timeout=timeout)[0]


def read_each(
    images: Sequence[Image.Image],
    languages: Sequence[str] = ("eng",),
    *,
    mode: int = BLOCK,
    timeout: float = TIMEOUT_SECONDS,
) -> list[list[Word]]:
    """Return the words of each image, starting Tesseract only once."""
    if not images:
        return []
    first, *rest = (image.convert("L") for image in images)
    with tempfile.TemporaryDirectory() as folder:
        tiff = Path(folder) / "lines.tif"
        first.save(tiff, save_all=True, append_images=rest, dpi=(300, 300))
        table = _table(tiff, "+".join(languages), mode, timeout)

    words: list[list[Word]] = [[] for _ in images]
    line = -1
    for row in table.split("\n"):
        match row.rstrip("\r").split("\t"):
            case ["4", *_]:
                line += 1
            case ["5", page, _, _, _, _, x, y, width, height, score, text] if text.strip():
                box = int(x), int(y), int(x) + int(width), int(y) + int(height)
                words[int(page) - 1].append(Word(text.strip(), float(score) / 100, *box, line))
    return words


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep each Tesseract that starts meanwhile to one thread, since more cost more than they gain.

    pytesseract passes on this process's environment. Whoever reads in several threads enters this round them
    all, so that no thread changes it under another.
    """
    if _THREAD_LIMIT in os.environ:
        yield
        return
    os.environ[_THREAD_LIMIT] = "1"
    try:
        yield
    finally:
        os.environ.pop(_THREAD_LIMIT, None)


def _table(image: Path, languages: str, mode: int, timeout: float) -> str:
    """Tesseract's table of the words on each page of an image file."""
    import pytesseract

    options = f"--psm {mode} -c tessedit_create_tsv=1 -c tessedit_do_invert=0"
    try:
        with one_thread():
            return str(pytesseract.run_and_get_output(str(image), "tsv", languages, options, timeout=timeout))
    except pytesseract.TesseractError as error:
        raise TesseractError(f"Tesseract failed ({error.message or f'status {error.status}'}).") from error
    except RuntimeError as error:
        raise TesseractError(f"Tesseract did not finish within {timeout:g} seconds.") from error
