"""What a section of the report gives. The page, `stats` and the files for a paper each take their part."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from idiomkit.evaluation.scoring.scorer import Scorer
from idiomkit.languages import LANGUAGES
from idiomkit.report.lists import Collection
from idiomkit.report.plotting import Plot
from idiomkit.report.tables import TextTable
from idiomkit.stats.petci.summary import Study


class Section:
    """A section appears in the page if it has a table with rows."""

    id: ClassVar[str]
    title: ClassVar[str]
    measures_translations: ClassVar[bool] = False  # those that read `study.observations` share a process
    scores_translations: ClassVar[bool] = False  # with the `scorer`
    # One that names the language of each row or column is drawn once, and any other for each language.
    spans_languages: ClassVar[bool] = False

    def __init__(self, study: Study, scorer: Scorer) -> None:
        self.study, self.scorer = study, scorer

    @property
    def signature(self) -> str:
        return self.study.signature

    @property
    def language(self) -> str:
        """The one that its figures are about, if the report has others too."""
        return "" if self.spans_languages or len(self.study.languages) < 2 else self.study.language

    def named(self, name: str) -> str:
        """Its id, or the name of a table or a plot. In the leading language they are the plain ones."""
        return f"{name}-{self.language}" if self.language in self.study.languages[1:] else name

    def titled(self, title: str) -> str:
        return f"{LANGUAGES[self.language]} idioms: {title}" if self.language else title

    def shown_tables(self) -> list[TextTable]:
        filled = (each for each in self.tables() if each.rows)
        return [each._replace(name=self.named(each.name), title=self.titled(each.title)) for each in filled]

    def shown_plots(self) -> list[Plot]:
        return [Plot(self.named(each.name), self.titled(each.caption), each.figure) for each in self.plots()]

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
        return ()

    def plots(self) -> Iterable[Plot]:
        return ()

    def collections(self) -> Iterable[Collection]:
        """The records that its tables count, and what it adds to an idiom's card."""
        return ()
