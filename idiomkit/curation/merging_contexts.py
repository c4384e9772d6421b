"""Merging a file of translated sentences into the LLM records."""

from collections import Counter
from dataclasses import replace

from idiomkit.curation.merging import Merger
from idiomkit.curation.sheets import Sheets
from idiomkit.curation.summary import ImportSummary
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import ENGLISH, PLAUSIBLE, Origin, Rating, Runs, Sentence, Span, Translation
from idiomkit.dataset.llm_store import DOUBT_SOURCE, LlmStore, holds_idiom, plausible_idiom
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import PETCI_ENGINES, Doubt, Source, today
from idiomkit.errors import InputError
from idiomkit.formats.items import Item
from idiomkit.formats.sentences.contexts import ContextFile, ContextLine
from idiomkit.formats.vetting import MAX_TRANSLATION_CHARS, refusal
from idiomkit.languages import language_code
from idiomkit.languages.targets import target_name

UNKNOWN = "unknown"  # the model, where a file names none


def merge_contexts(sheets: Sheets, contexts: ContextFile) -> ImportSummary:
    """Add the lines as they are written, and any idiom that the dataset lacks. Nothing stored is replaced."""
    dataset, file = sheets.stored.dataset, sheets.file
    source = Source(slug(file.source or file.name.stem), today(), "import", contexts.title)
    merger, store, summary = Merger(sheets.stored, source, sheets), LlmStore(dataset), ImportSummary()
    idioms: dict[tuple[str, str], Idiom | str] = {}
    positions: Counter[tuple[object, ...]] = Counter()
    for place, line in contexts.lines:
        line.target = line.target or (target_name(file.target) if file.target else None)
        line.model = line.model or file.engine
        named = line.language or file.language or "zh", line.idiom.strip()
        if file.only_existing and not merger.spellings.find(language_code(named[0]) or "zh", named[1]):
            summary.skipped += 1
            continue
        if named not in idioms:
            idioms[named] = _idiom(merger, place, *named)
        idiom = _fault(line) or idioms[named]
        if isinstance(idiom, str):
            summary.refused.append((place, idiom))
            continue
        if not (line.is_quoted or store.sentences.get(idiom.id, line.sentence)):
            store.sentences.put(Sentence(idiom.id, line.sentence, line.sentence_model or UNKNOWN, today()))
            if idiom.language != PLAUSIBLE and not holds_idiom(line.sentence, idiom):
                reason = "the sentence lacks its idiom"
                store.doubts.put(Doubt(idiom.id, DOUBT_SOURCE, "other", line.sentence, reason, 0.5))
                summary.warnings.append((place, f"the sentence lacks {idiom.form}; `llm` will pass over it"))
        if line.span and line.span not in line.translation:
            summary.warnings.append((place, "the span is not in the translation, so it is left out"))
        if line.position is None:
            slot = idiom.id, line.sentence, line.strategy, line.model, line.genre, line.target
            line.position, positions[slot] = positions[slot], positions[slot] + 1
        origin_added, detail_added = _take(store, idiom, line)
        if origin_added or detail_added:
            rows = summary.added if origin_added else summary.merged
            rows.append((place, f"{idiom.form} {line.strategy}"))
        else:
            summary.unchanged += 1
    if not (summary.added or summary.merged or summary.unchanged or summary.skipped):
        cause = "{}: {}".format(*summary.refused[0]) if summary.refused else "it has no rows"
        raise InputError(f"{file.path} has no translation that can be imported ({cause}). Check the file.")
    if not file.dry_run:
        with dataset.transaction() as transaction:
            merger.write(transaction)
            store.write(transaction)
    summary.notes.append(f"The counts are of translations. New idioms: {len(merger.summary().added):,}.")
    return summary


def _fault(line: ContextLine) -> str | None:
    if not (line.sentence.strip() and line.translation.strip() and line.strategy.strip()):
        return "its sentence, strategy or translation is empty"
    if max(len(line.sentence), len(line.translation)) > MAX_TRANSLATION_CHARS:
        return f"it is past the limit of {MAX_TRANSLATION_CHARS:,} characters"
    return None


def _idiom(merger: Merger, place: str, named_language: str, form: str) -> Idiom | str:
    """The idiom, added to the dataset if it is new; or the reason why it cannot be."""
    if (language := language_code(named_language)) is None:
        return f'the language "{named_language}" is none of zh, ja and ko'
    item = Item(place, form, language=language, verbatim=True)
    if reason := refusal(item):
        return reason
    if named_language == PLAUSIBLE:
        return plausible_idiom(form)
    if merger.spellings.find(language, form) is None:
        merger.take(item)
    idiom_id = merger.spellings.id_for(language, form)
    return merger.catalogue.idioms.get(idiom_id) or Idiom(idiom_id, form)


def _runs(given: Runs | None, mean: float | None) -> Runs:
    return given or (() if mean is None else (mean,))


def _take(store: LlmStore, idiom: Idiom, line: ContextLine) -> tuple[bool, bool]:
    """Store a line. Tells whether its origin was new, and whether its span or scores were."""
    strategy = slug(line.strategy).replace("_", "-")
    model = line.model or (strategy if strategy in PETCI_ENGINES else UNKNOWN)
    origin = Origin(strategy, model, line.genre or "", line.position or 0)
    row = Translation(idiom.id, line.sentence, line.translation, (origin,), line.target or ENGLISH, today())
    known = store.translations.get(idiom.id, (row.sentence, row.target, row.text))
    held = known and any(replace(other, recipe="") == origin for other in known.origins)
    origin_added = not held and store.add_translation(row)
    row, judge = store.current(row), line.judge or UNKNOWN
    runs = _runs(line.faithfulness_runs, line.faithfulness), _runs(line.creativity_runs, line.creativity)
    if any(runs) and not row.rating(judge):
        row = replace(row, ratings=(*row.ratings, Rating(judge, *runs)))
    if line.span and line.span in row.text and not row.span:
        row = replace(row, span=Span(line.span, line.span_model or UNKNOWN))
    if line.metrics:
        row = replace(row, metrics=line.metrics | row.metrics)
    return origin_added, store.translations.put(row)
