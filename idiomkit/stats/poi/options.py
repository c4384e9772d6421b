"""What `count_in_corpora` is asked to do."""

from dataclasses import KW_ONLY, dataclass

from idiomkit._lists import Paths, as_list
from idiomkit._progress import Progress, no_progress
from idiomkit.dataset.corpus_records import UNITS, Unit
from idiomkit.errors import UsageError
from idiomkit.languages import chosen_language


@dataclass
class CountOptions:
    corpora: Paths
    _: KW_ONLY
    aligned: Paths = ()  # for each corpus, a file with its translations line by line
    member: str | None = None  # a pattern for the files of an archive
    encoding: str | None = None
    column: str | None = None
    field: str | None = None
    translation_column: str | None = None
    translation_field: str | None = None
    unit: Unit | None = None
    language: str | None = None
    exact: bool = False
    idiom: str | None = None
    examples: int = 3
    keep: bool = True
    examples_in_git: bool = False
    test_set: str | None = None
    scheduler: str | None = None
    progress: Progress = no_progress

    def __post_init__(self) -> None:
        self.corpora, self.aligned = as_list(self.corpora), as_list(self.aligned)
        self.language = chosen_language(self.language)
        if self.aligned and len(self.aligned) != len(self.corpora):
            raise UsageError("Give --aligned once for each corpus, in the same order.")
        if self.unit not in (None, *UNITS):
            raise UsageError(f'"{self.unit}" is not a unit. It must be one of: {", ".join(UNITS)}.')
        if self.idiom and (self.test_set or self.examples_in_git):
            raise UsageError("--idiom stores nothing. Leave it out for a --test-set or --examples-in-git.")
        if not self.keep and (self.test_set or self.examples_in_git):
            raise UsageError("A test set or --examples-in-git is stored in the dataset. Leave out --no-keep.")
