"""Writing the report as one offline HTML file.

The sections that measure translations are drawn in a second process, while this one draws the rest.
"""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path

from idiomkit._cores import in_background
from idiomkit._keywords import keywords_of
from idiomkit.dataset.hosts import STAND_IN
from idiomkit.dataset.public import PublicDataset
from idiomkit.dataset.public_fields import Disclosure
from idiomkit.dataset.storage.files import refuse_own, write_file
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import SettingsError
from idiomkit.evaluation.scoring.scorer import Scorer, ScoringOptions
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import DEFAULT_TARGET, target_name
from idiomkit.report import cards, tables
from idiomkit.report.drawing import DrawnSection, draw_section, render_page
from idiomkit.report.lists import Collection
from idiomkit.report.paper import write_exhibits
from idiomkit.report.payload import Payload
from idiomkit.report.section import Section
from idiomkit.report.sections import LEADING_PICTURES, SECTIONS
from idiomkit.stats.petci.summary import Study, StudyScope

MOST_HEADLINES = 5
# Translations in a section. Past that, a sample gives its rates to within a point or two.
MOST_SCORED = 10_000
_IDIOMS_FOR_A_PROCESS = 300  # with fewer, it would spend more time on loading libraries than it saves
_RECORDS_GO_HERE = b"<!--records-->"


def _filters(study: Study) -> Iterator[str]:
    if language := study.scope.language:
        yield f"{LANGUAGES.get(language, language)} idioms"
    if source := study.scope.source:
        yield f"the entries of {source}"
    yield from (f"snapshot {snapshot.id}" for snapshot in study.snapshots)
    if study.target != DEFAULT_TARGET:
        yield f"translations into {target_name(study.target)}"


def _contributing(study: Study) -> dict[str, str]:
    """What a reader's suggestions need. Hosts like GitHub take a new issue's text from its address."""
    settings = study.dataset.settings
    repository = settings.repository.rstrip("/").removesuffix(".git")
    if repository and not repository.startswith("https://"):
        raise SettingsError(
            f'The setting repository = "{repository}" must start with https://. Mend that line.'
        )
    return {
        "licence": settings.licence,
        "target": study.target,
        "issues": repository and f"{repository}/issues/new",
    }


def _disclosures(dataset: PublicDataset) -> Iterator[str]:
    """What a reader, and whoever passes the page on, must know that it holds."""
    if dataset.has_corpus_text():
        yield (
            "This is its owner's copy. It may show sentences of corpora, which are other people's text: "
            "“idiomkit report --no-corpus-text” writes a page to share."
        )
    if dataset.asked.notes:
        yield "It holds the entries' notes."
    for name, host in dataset.foreign_hosts().items():
        shown = tables.label(name)
        if dataset.asked.other_hosts:
            yield f"Answers in the name of {shown} came from {host or 'elsewhere'}, not from its own host."
        else:
            yield f"“{tables.label(name + STAND_IN)}” is another host that was asked in place of {shown}."


def _default_scorer(dataset: Dataset) -> Scorer:
    """Without its model, all but the verdict is still written."""
    return Scorer(dataset, required=False, most_items=MOST_SCORED)


def _sections(study: Study, scorer: Scorer) -> list[Section]:
    """All of them for the leading language, and then again for each other."""
    return [
        kind(own, scorer)
        for own in study.by_language
        for kind in SECTIONS
        if own is study or not kind.spans_languages
    ]


def _score_all(study: Study, scorer: Scorer) -> None:
    for section in _sections(study, scorer):
        if section.scores_translations:
            list(section.findings())


def _draw(study: Study, sections: Sequence[Section], *, measured: bool) -> tuple[list[DrawnSection], bytes]:
    """Those that measure translations, or else the rest, and the script element with their records."""
    sections = [section for section in sections if section.measures_translations == measured]
    parts: dict[str, list[Collection]] = defaultdict(list)
    signatures: dict[str, dict[str, str]] = defaultdict(dict)
    for section in sections:
        for collection in section.collections():
            parts[collection.name].append(collection)
            signatures[collection.name][section.language] = section.signature
    payload = Payload()
    of_study = {"": study.signature} | {own.language: own.signature for own in study.by_language}
    if measured:
        payload.add([cards.details(study)], of_study)
    for name in parts:
        payload.add(parts[name], signatures[name])
    if not measured:
        payload.add([cards.headwords(study, payload.ids)], of_study)
    return [draw_section(section) for section in sections], payload.as_script()


def _draw_all(study: Study, sections: Sequence[Section]) -> tuple[list[DrawnSection], list[bytes]]:
    """The sections in order, and the script elements that hold their records."""
    if not study.catalogue.idioms:
        return [], []
    workers = 1 if len(study.all_languages.idioms) >= _IDIOMS_FOR_A_PROCESS else 0
    with in_background([partial(_draw, study, sections, measured=True)], workers) as results:
        others, other_records = _draw(study, sections, measured=False)
        measured, measured_records = next(results)
    by_id = {each.id: each for each in (*measured, *others)}
    return [by_id[section.named(section.id)] for section in sections], [measured_records, other_records]


def _menu(study: Study, sections: Sequence[DrawnSection]) -> dict[str, str]:
    """By title, the ids of the leading language's sections, and of each other language's first."""
    menu: dict[str, str] = {}
    for section in sections:
        is_leading = section.language in ("", study.language)
        menu.setdefault(section.title if is_leading else LANGUAGES[section.language], section.id)
    return menu


def _headlines(study: Study, sections: Sequence[DrawnSection]) -> list[tuple[DrawnSection, str]]:
    """The leading language's main ones, and the first of each other."""
    every = [(section, sentence) for section in sections for sentence in section.headlines]
    chosen = [pair for pair in every if pair[0].language in ("", study.language)][:MOST_HEADLINES]
    for other in study.by_language[1:]:
        chosen += [pair for pair in every if pair[0].language == other.language][:1]
    return chosen


@dataclass(repr=False)
class ReportOptions(StudyScope, ScoringOptions):
    path: str | os.PathLike[str]
    _: KW_ONLY
    notes: bool = False
    corpus_text: bool = True
    other_hosts: bool = False
    notify: Callable[[str], None] = lambda message: None


@keywords_of(ReportOptions)
def write_report(dataset: Dataset, options: ReportOptions) -> None:
    """Write the report on a dataset, or on the part of it that `statistics` would measure.

    `notes` and `other_hosts` are as for `export`. Without `corpus_text`, the page quotes no corpus.
    `scorer` is as for `evaluate`, and `progress` counts what it scores, which is most of a first report's
    work. `notify` is told if its model is missing.
    """
    refuse_own(path := Path(options.path))
    asked = Disclosure(notes=options.notes, corpus_text=options.corpus_text, other_hosts=options.other_hosts)
    study = Study(public := PublicDataset(dataset, asked), options)
    signature, contributing = study.signature, _contributing(study)
    scorer = options.scorer_or(_default_scorer(dataset))
    scorer.prepare(partial(_score_all, study))
    sections, records = _draw_all(study, _sections(study, scorer))
    if scorer.missing:
        options.notify(str(scorer.missing))
    pictures = {section.id: section.picture for section in sections}
    shown = [section for section in sections if section.html]
    page = render_page(
        "report.html.j2",
        title=dataset.title,
        filters=tables.listed(list(_filters(study))),
        signature=signature,
        disclosures=list(_disclosures(public)),
        contributing=contributing,
        languages=LANGUAGES,
        cautions=list(dict.fromkeys(sentence for section in sections for sentence in section.cautions)),
        headlines=_headlines(study, sections),
        picture=next(filter(None, map(pictures.get, LEADING_PICTURES)), ""),
        sections=shown,
        menu=_menu(study, shown),
        character_forms=cards.character_forms(dataset) if sections else {},
    )
    before, _, after = page.encode(errors="replace").partition(_RECORDS_GO_HERE)
    write_file(path, b"".join([before, *records, after]))


def write_for_paper(study: Study, folder: Path, notify: Callable[[str], None]) -> list[str]:
    """Write the report's tables and figures as files of their own. Returns their names."""
    # Test sets are measured, and no table or figure quotes them.
    study = Study(PublicDataset(study.dataset, Disclosure(corpus_text=True)), study.scope)
    sections = _sections(study, scorer := _default_scorer(study.dataset))
    tables = ((table, section.signature) for section in sections for table in section.shown_tables())
    plots = (plot for section in sections for plot in section.shown_plots())
    written = write_exhibits(tables, plots, study.signature, folder)
    if scorer.missing:
        notify(str(scorer.missing))
    return written
