"""The dataset as flat records, for a notebook: `pandas.DataFrame` takes a list of either kind."""

from dataclasses import dataclass, fields

from idiomkit._keywords import keywords_of
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.search.cognates import cognate_key
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.languages.chinese import usual_reading
from idiomkit.stats.petci.observations import Observed, Role
from idiomkit.stats.petci.summary import Study, StudyScope


@dataclass(frozen=True)
class IdiomRecord:
    id: str
    idiom: str
    language: str
    reading: str
    reading_generated: bool  # pinyin from CC-CEDICT or from the characters, since no source gives a reading
    frequency: int | None  # the highest that any source gives
    frequency_source: str
    cognate_key: str  # shared with its cognates in the other languages
    characters: int
    sources: str  # the dictionaries and lists that have it, with "; " between


@dataclass(frozen=True)
class TranslationRecord:
    """One translation of a bare idiom. A measure that does not apply to it is None."""

    id: str  # the idiom's
    idiom: str
    language: str
    target: str
    source: str  # an engine, or the dictionaries that give it, with "; " between
    role: Role
    first: bool  # gold, or an engine's main translation
    date: str
    text: str  # cleaned
    raw: str  # as read, with corrections
    tokens: int | None
    chars: int
    extra_tokens: int | None  # beyond those of the idiom's gold
    extra_chars: int | None
    gold_distance: int | None
    nnp: bool | None
    cc: bool | None
    pinyin_name: bool | None
    literalness: float | None  # the share of the idiom's characters that it renders, from 0 to 1


_OBSERVED = [each.name for each in fields(TranslationRecord) if hasattr(Observed, each.name)]


def idiom_record(idiom: Idiom) -> IdiomRecord:
    generated = not idiom.reading and idiom.language.startswith("zh")
    return IdiomRecord(
        idiom.id,
        idiom.form,
        idiom.language,
        usual_reading(idiom.form) if generated else idiom.reading,
        generated,
        idiom.frequency,
        idiom.frequency_source,
        cognate_key(idiom),
        len(idiom.form),
        "; ".join(dict.fromkeys(entry.source for entry in idiom.entries)),
    )


def translation_record(study: Study, idiom: Idiom, text: Observed) -> TranslationRecord:
    source = study.sources.get(text.sources[0])
    own = {name: getattr(text, name) for name in _OBSERVED}
    own["date"] = text.date or (source.date if source else "")
    return TranslationRecord(
        idiom.id, idiom.form, idiom.language, study.target, "; ".join(text.sources), **own
    )


def idiom_records(
    dataset: Dataset, *, language: str | None = None, source: str | None = None
) -> list[IdiomRecord]:
    """One record for each idiom, in the order of the sources."""
    study = Study(dataset, StudyScope(language=language, source=source))
    return [idiom_record(idiom) for idiom in study.all_languages.idioms.values()]


@keywords_of(StudyScope)
def translation_records(dataset: Dataset, scope: StudyScope) -> list[TranslationRecord]:
    """One record for each translation that `statistics` counts, in every language unless one is named."""
    study = Study(dataset, scope)
    return [
        translation_record(study, seen.row.idiom, text)
        for own in study.by_language
        for seen in own.with_literalness
        for text in seen.translations
    ]
