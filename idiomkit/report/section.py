"""What a section of the report gives. The page, `stats` and the files for a paper each take their part."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from idiomkit.report.lists import Collection
from idiomkit.report.plotting import Plot
from idiomkit.report.tables import TextTable
from idiomkit.stats.petci.summary import Study


class Section:
    """A section appears in the page if it has a table."""

    id: ClassVar[str]
    title: ClassVar[str]
    measures_translations: ClassVar[bool] = False  # those that read `study.observations` share a process

    def __init__(self, study: Study) -> None:
        self.study = study

    @property
    def signature(self) -> str:
        return self.study.signature

    def cautions(self) -> Iterable[str]:
        """What a reader must know before any finding."""
        return ()

    def headlines(self) -> Iterable[str]:
        """One or two sentences for the top of the page, which must make sense before anything is defined."""
        return ()

    def findings(self) -> Iterable[str]:
        """What opens the section. A finding's lines after its first are listed under it."""
        return ()

    def introduction(self) -> str:
        return ""

    def terms(self) -> Mapping[str, str]:
        """Names to explain before the tables."""
        return {}

    def tables(self) -> Iterable[TextTable]:
        """Only those that have rows."""
        return ()

    def plots(self) -> Iterable[Plot]:
        return ()

    def collections(self) -> Iterable[Collection]:
        """The records that its tables count, and what it adds to an idiom's card."""
        return ()
