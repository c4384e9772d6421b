"""What a release holds and what it leaves out, for its maker to read before anyone else does."""

from collections import Counter
from collections.abc import Iterator

from idiomkit._plural import counted
from idiomkit.dataset.llm_records import PARAGRAPH_TRANSLATIONS, TRANSLATIONS
from idiomkit.formats.exchange.huggingface import HubFolder
from idiomkit.languages.translations import is_placeholder
from idiomkit.releases.history import State
from idiomkit.releases.papers import cited_authors


def _by_name(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def _held(hub: HubFolder) -> Iterator[str]:
    languages = {row.line.idiom_id: row.line.language for row in hub.rows}
    yield f"{counted(len(languages), 'idiom')}: {_by_name(Counter(languages.values()))}"
    if sources := Counter(row.line.source for row in hub.rows if row.line.role):
        yield f"{counted(sources.total(), 'translation')}: {_by_name(sources)}"
    if hub.part_of:
        yield f"splits, in idioms: {_by_name(hub.idioms_by_split)}"
    if translators := hub.contexts.counts["model"]:
        yield f"{counted(translators.total(), 'translation')} in context: {_by_name(translators)}"
    if hub.corpora:
        yield f"sentences of {', '.join(hub.corpora)}"
    if noted := {row.entry.id for row in hub.rows if row.line.note}:
        yield counted(len(noted), "note")
    if hub.dataset.asked.reasons:
        yield "the reasons for corrections"
    yield from hub.foreign_results()
    yield f"licences: {', '.join(name or 'none recorded' for name in hub.licences)}"
    for author in cited_authors(hub.dataset):
        kind = "a body" if "name" in author else "a person"
        yield f"an author, cited as {kind}: {', '.join(author.values())}"


def _left_out(hub: HubFolder, whole: State) -> Iterator[str]:
    dataset, asked, catalogue = hub.dataset, hub.dataset.asked, whole.catalogues[0]
    noted = {entry.id for each in whole.catalogues for entry in each.entries if entry.note}
    if noted and not asked.notes:
        yield f"{counted(len(noted), 'note')} (--notes)"
    explained = {each.decision for each in catalogue.corrections.all if each.reason}
    if explained and not asked.reasons:
        yield f"the reasons for {counted(len(explained), 'decision')} (--reasons)"
    if not asked.corpus_text:
        translated = {row.sentence for row in dataset.whole.read(TRANSLATIONS)}
        if quoted := translated - dataset.own_sentences:
            yield f"{counted(len(quoted), 'corpus sentence')} with translations (--corpus-text)"
    if dataset.files(PARAGRAPH_TRANSLATIONS):
        yield "translated paragraphs, which `export --format paragraphs` writes"
    placeholders = [
        f'"{text}" for {catalogue.idioms[key].form}'
        for key, texts in whole.texts.items()
        for own in texts.values()
        for text in filter(is_placeholder, own)
    ]
    if placeholders:
        yield f"{counted(len(placeholders), 'placeholder')}, such as {placeholders[0]}"
    if idioms := whole.texts.keys() - {row.line.idiom_id for row in hub.rows}:
        yield f"{counted(len(idioms), 'idiom')}, by the filters"
    sources = {label.partition(", ")[0] for texts in whole.texts.values() for label in texts}
    if withheld := sorted(sources - {row.line.source for row in hub.rows}):
        yield f"all translations of {', '.join(withheld)}"


def contents_of(hub: HubFolder, whole: State) -> str:
    lines = ["Holds:", *(f"  {line}" for line in _held(hub))]
    if left_out := list(_left_out(hub, whole)):
        lines += ["Leaves out:", *(f"  {line}" for line in left_out)]
    return "\n".join(lines)
