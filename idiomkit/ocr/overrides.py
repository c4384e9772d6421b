"""What a user says of a book, or teaches by example, in place of what would be inferred."""

from dataclasses import asdict, dataclass, fields, replace
from typing import Any, Literal, NamedTuple, Self, get_args

from idiomkit.errors import UsageError

Part = Literal["headword", "reading", "gloss", "other"]  # "other" is a gloss in another language
Order = tuple[Part, ...]
Layout = Literal["auto", "entries", "table"]
Sending = Literal["auto", "text", "picture"]  # what a model is shown of a page
Detail = Literal["literal", "note", "citation", "see_also"]  # what an entry has beside its translations


class Aside(NamedTuple):
    """How a detail is set within the text of the translations: a pattern, whose group is the detail."""

    detail: Detail
    pattern: str


@dataclass(frozen=True)
class Overrides:
    """What the user says of the book. None leaves it to be inferred."""

    brackets: str | None = None  # a pair such as "【】", or "" for none
    pinyin: bool | None = None
    senses: tuple[str, ...] | None = None  # of "semicolons", "numbers", "lines", "none", or a dividing sign
    examples: str | None = None  # "chinese", "italics", "sentence", "none", or the sign or word before each
    order: Order | None = None
    layout: Layout | None = None
    columns: int | None = None
    remarks: bool | None = None  # whether those in brackets are part of a sense
    asides: tuple[Aside, ...] | None = None  # which only examples teach

    def __post_init__(self) -> None:
        order = self.order or ("headword", "gloss")
        has_repeats = len(set(order)) < len(order)
        if has_repeats or not {"headword", "gloss"} <= set(order) <= set(get_args(Part)):
            raise UsageError(
                "--order names headword, gloss, and any reading or other, each once and with commas between."
            )

    def given(self) -> dict[str, Any]:
        """Those that are not None, as a source's settings keep them."""
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in asdict(self).items()
            if value is not None
        }

    def over(self, earlier: Any) -> Self:
        """These, and where they say nothing, what `given` gave earlier."""
        kept: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in (earlier if isinstance(earlier, dict) else {}).items()
            if name in {field.name for field in fields(self)} and getattr(self, name) is None
        }
        return replace(self, **kept)
