"""The report's sections, in the page's order. A section is one file and one line here."""

from idiomkit.report.section import Section
from idiomkit.report.sections.changes import SnapshotChanges
from idiomkit.report.sections.cleaning import Cleaning
from idiomkit.report.sections.contexts import Contexts
from idiomkit.report.sections.corpora import Corpora
from idiomkit.report.sections.engines import Engines
from idiomkit.report.sections.history import EngineHistory
from idiomkit.report.sections.idioms import Idioms
from idiomkit.report.sections.literalness import Literalness
from idiomkit.report.sections.quality import Quality
from idiomkit.report.sections.relations import Relations
from idiomkit.report.sections.sentences import Sentences
from idiomkit.report.sections.sources import Sources
from idiomkit.report.sections.translations import Translations

SECTIONS: tuple[type[Section], ...] = (
    Translations,
    Quality,
    Sentences,
    SnapshotChanges,
    EngineHistory,
    Engines,
    Contexts,
    Literalness,
    Relations,
    Corpora,
    Idioms,
    Sources,
    Cleaning,
)
LEADING_PICTURES = (Quality.id, Translations.id, Idioms.id)  # the first that has a plot lends it to the top
