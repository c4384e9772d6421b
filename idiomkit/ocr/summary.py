"""What a run over a book did, and whether that counts as a failure."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from idiomkit._plural import counted
from idiomkit.errors import InputError, StoppedError
from idiomkit.ocr.choosing.meaning import LexiconAgreement
from idiomkit.ocr.choosing.verdict import Offer
from idiomkit.ocr.workers import Failure

if TYPE_CHECKING:
    from idiomkit.chat.question import Outcome

_TYPING_IN = "Or type a page in, under Pages in `idiomkit review`."
_WAYS_OUT = (
    "Run the command again with --take NUMBER for a reading that is right, with --teach FILE and a few typed "
    "entries, or with --reader llm --model NAME."
)


@dataclass
class ScanSummary:
    source: str
    pages: int = 0  # asked for
    read_now: int = 0  # the others were in the journal or the dataset
    held: int = 0  # pages skipped because the dataset text has their entries
    recognised: int = 0  # pages that the source had from other files
    decision: str = ""  # if stored entries were replaced, its id for `undo`
    entries: int = 0
    translations: int = 0
    flagged: int = 0  # entries with a doubt
    strays: int = 0  # groups of lines that belong to no entry
    parser: str = ""  # "rules" or "records"
    agreement: LexiconAgreement = field(default_factory=LexiconAgreement)  # of the sample with CC-CEDICT
    objection: str = ""  # why the reading is probably wrong, and was not stored
    offers: list[Offer] = field(default_factory=list)  # the readings that `take` may then name, from 1
    conventions: dict[str, str] = field(default_factory=dict)
    overrides: dict[str, Any] = field(default_factory=dict)  # given now or remembered
    examples: int = 0  # typed entries that the book was learnt from, now or earlier
    checked: int = 0  # pages that it was learnt from
    restored: int = 0  # pages whose pictures were made again
    taught: dict[str, bool] = field(default_factory=dict)  # whether each of those on these pages came out so
    blank: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files in the folders that are no scans
    failures: list[Failure] = field(default_factory=list)
    previews: list[Path] = field(default_factory=list)
    outcome: "Outcome | None" = None  # of asking a model

    def raise_for_failure(self) -> None:
        """Raise the error that the command ends with if the reading was not stored, or a page not read."""
        if self.objection and not self.previews:
            raise InputError(f"Nothing was stored, since {self.objection}. {_WAYS_OUT} {_TYPING_IN}")
        some = self.entries or self.held or self.restored
        failures = [failure for failure in self.failures if not (some and failure.refused)]
        if failures:
            error = StoppedError if all(failure.passing for failure in failures) else InputError
            first = failures[0]
            if self.pages == 1:
                raise error(f"{first} {_TYPING_IN}" if first.refused else str(first))
            if all(failure.refused for failure in failures):
                raise error(f"No page was stored. On the first, {first.reason} {_TYPING_IN}")
            unread = counted(len(failures), "page or file", "pages or files")
            kept = "The other pages were kept." if some else "Nothing was added."
            raise error(f"{unread} could not be read. {kept}")
        if some:
            return
        if len(self.blank) == self.pages:
            raise InputError("There is nothing to read. Give pages of a dictionary.")
        raise InputError("No entry was found. Check --language, or see what was read with --preview FOLDER.")
