"""Evaluating systems against the dataset: what `idiomkit evaluate` prints."""

import json
import os
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.loading import find_snapshot, load_catalogue
from idiomkit.dataset.names import digest
from idiomkit.dataset.selection import in_language, leading_language, ranked_languages, select_idioms
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.cache import Cache
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.evaluation.cautions import caveats, fail_stray_lines
from idiomkit.evaluation.comparing import Paired, compare_systems
from idiomkit.evaluation.copying import Copying, find_copying
from idiomkit.evaluation.items import Rendering, ScoredItem, judged
from idiomkit.evaluation.people.agreement import People, compare_with_people
from idiomkit.evaluation.people.sample import draw
from idiomkit.evaluation.ranking import Ranking
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import Scorer, ScoringOptions
from idiomkit.evaluation.sentences import File, SentenceSet, from_corpus
from idiomkit.evaluation.summary import Bands, Rates, SystemResult, banding_scale, frequency_bands, rates_of
from idiomkit.evaluation.system_files import systems_matching
from idiomkit.evaluation.usual_metrics import UsualMetrics, usual_metrics
from idiomkit.evaluation.yardstick import score_beside_human
from idiomkit.languages import LANGUAGES, chosen_language
from idiomkit.languages.targets import DEFAULT_TARGET, target_code, target_name

_ROWS_TO_LABEL = 200
_UNTRANSLATED = "No system has translated the chosen idioms. Choose others, or more."


@dataclass(frozen=True)
class Evaluation:
    """`pandas.DataFrame(evaluation.items)` has a row for each system and idiom."""

    signature: str
    language: str  # of the idioms
    frequency_scale: str  # the unit and source of the frequencies that the bands go by
    verdict: str  # which system is best, in a sentence
    too_few_items: str  # where these items cannot tell the systems apart, how many it would take
    warnings: list[str]  # those of `copying` too
    systems: list[SystemResult]  # the best first
    human: Rates | None  # of the dictionary's gold, left out, or of the sentences' reference
    comparisons: list[Paired]  # every two systems
    people: People | None  # where people have labelled some of the items
    copying: list[Copying]
    sacrebleu: dict[str, str]  # its signatures
    items: list[ScoredItem] = field(repr=False)
    human_items: list[ScoredItem] = field(repr=False)
    bands: dict[str, str] = field(repr=False)  # each idiom's frequency band, by its id

    @property
    def is_judged(self) -> bool:
        """False where only agreement in wording was measured."""
        return any(each.error_pct is not None for each in self.systems)

    @property
    def rates(self) -> list[Rates]:
        """The rows of a table: the systems, and then the person."""
        return [*self.systems, *filter(None, [self.human])]

    def as_json(self) -> dict[str, Any]:
        plain = to_jsonable_python(self, exclude={"human_items", "bands"})
        for described, pair in zip(plain["comparisons"], self.comparisons, strict=True):
            described["verdict"] = pair.verdict
        return plain


def bare_renderings(catalogue: Catalogue, engines: Sequence[str] = ()) -> list[Rendering]:
    """Each engine's main translation of each idiom that it has answered."""
    return [
        Rendering(engine, idiom, next(iter(idiom.results[engine][0].translations), ""))
        for engine in engines or catalogue.engines
        for idiom in catalogue.idioms.values()
        if engine in idiom.results
    ]


def _signature(catalogue: Catalogue, renderings: Sequence[Rendering], scorer: str) -> str:
    """`items` tells apart corpora, systems' files and selections, which the dataset's own digest cannot."""
    scored = [(each.system, each.idiom.id, each.translation, each.context) for each in renderings]
    return signature(catalogue, "default", items=digest(json.dumps(scored), 8), scorer=scorer)


def _ranked(
    systems: Mapping[str, Sequence[ScoredItem]], ranking: Ranking, bands: Bands, usual: UsualMetrics
) -> list[SystemResult]:
    results = []
    for name in ranking.order:
        cluster, highest, lowest = ranking.ranks[name]
        figures: dict[str, Any] = vars(rates_of(systems[name], bands)) | usual.scores.get(name, {})
        results.append(SystemResult(**figures, cluster=cluster, rank=(highest, lowest)))
    return results


def _unsampled(people: People | None, systems: Iterable[str]) -> list[str]:
    if not people or not (names := sorted(set(systems) - {each.system for each in people.corrected})):
        return []
    return [
        f"No corrected rate for {', '.join(names)}: people have labelled no random sample of these "
        "outputs. `--to-label FILE` draws one."
    ]


def evaluate_catalogue(
    dataset: Dataset,
    catalogue: Catalogue,
    renderings: Sequence[Rendering],
    scorer: Scorer,
    *,
    only: Container[str] | None = None,
    with_bleu: bool = True,
) -> Evaluation:
    """Score renderings of the idioms of a catalogue of one language, or `only` of those with these ids.

    Where there is nothing to score, the evaluation has no systems.
    """
    target = catalogue.target
    idioms = {each.idiom.id: each.idiom for each in renderings if only is None or each.idiom.id in only}
    known = {key: idiom for key, idiom in idioms.items() if dictionary_translations(idiom, target)}
    chosen = [each for each in renderings if each.idiom.id in known]
    scored = score_beside_human(scorer, chosen, target)
    systems: dict[str, list[ScoredItem]] = {}
    for item in scored.items:
        systems.setdefault(item.system, []).append(item)
    warnings = scored.warnings
    for name in systems:
        systems[name], out_of_step = fail_stray_lines(name, systems[name])
        warnings += out_of_step
    items = [item for own in systems.values() for item in own]

    labelled = [(name, judged(own)) for name, own in systems.items() if judged(own)]
    comparisons = compare_systems(labelled)
    ranking = Ranking(list(systems), comparisons)
    copying = find_copying(renderings, items)
    usual = usual_metrics(catalogue, systems if with_bleu else {}, copying, Cache(dataset, "sacrebleu"))
    scale = banding_scale(dataset, list(known.values()))
    bands = frequency_bands(list(known.values()), scale.counts)
    people = compare_with_people(dataset, {name: systems[name] for name in ranking.order})

    warnings += [each.warning for each in copying] + caveats(catalogue, items)
    if unknown := len(idioms) - len(known):
        warnings.append(f"Left out for want of a dictionary translation: {counted(unknown, 'idiom')}.")
    return Evaluation(
        signature=_signature(catalogue, chosen, scorer.name(target)),
        language=leading_language(catalogue),
        verdict=scorer.why_no_verdict(target) if items and not labelled else ranking.verdict,
        too_few_items=ranking.too_few_items,
        systems=_ranked(systems, ranking, bands, usual),
        human=rates_of(scored.human, bands) if scored.human else None,
        comparisons=comparisons,
        people=people,
        copying=copying,
        warnings=warnings + _unsampled(people, systems),
        sacrebleu=usual.signatures,
        frequency_scale=str(scale),
        bands={idiom: band for idiom, (band, _) in bands.items()},
        items=items,
        human_items=scored.human,
    )


@dataclass(kw_only=True)
class EvaluationOptions(ScoringOptions):
    corpus: File | None = None
    test_set: str | None = None
    systems: Mapping[str, File] | File | None = None
    reference: File | None = None
    encoding: str | None = None
    store: bool = False

    language: str | None = None
    source: str | None = None
    target: str = DEFAULT_TARGET
    snapshots: Sequence[str] = ()
    names: Sequence[str] = ()
    frequent: int | None = None
    sample: int | None = None
    seed: int = 0

    to_label: File | None = None
    labels: Sequence[File] | File = ()
    notify: Callable[[str], None] = lambda message: None

    def __post_init__(self) -> None:
        self.language, self.target = chosen_language(self.language), target_code(self.target)
        self.snapshots, self.names = as_list(self.snapshots), as_list(self.names)

    def system_files(self) -> Mapping[str, File]:
        """By name. It refuses the options that do not go with them."""
        systems = self.systems or {}
        if isinstance(systems, str | os.PathLike):
            systems = systems_matching([os.fspath(systems)], [self.corpus, self.reference])
        if self.corpus and (self.test_set or not systems):
            raise UsageError(
                "--corpus needs at least one --system NAME=FILE, and does not go with --test-set."
            )
        if not self.corpus and (self.reference or self.encoding or (systems and not self.test_set)):
            raise UsageError("--system, --reference and --encoding need the --corpus that was translated.")
        if self.store and not (self.test_set and systems):
            raise UsageError("--store keeps the files of --system or --systems with a --test-set. Give both.")
        return systems


def _catalogue(dataset: Dataset, options: EvaluationOptions) -> Catalogue:
    """The idioms to score, of which some must have a dictionary translation."""
    is_bare = not (options.corpus or options.test_set)
    if options.snapshots and not is_bare:
        raise UsageError("--snapshot chooses among translations of bare idioms. Leave it out for sentences.")
    chosen = [find_snapshot(dataset, name) for name in options.snapshots]
    if len({snapshot.engine for snapshot in chosen}) < len(set(chosen)):
        raise UsageError("Name one snapshot of each engine. `idiomkit diff OLD NEW` compares two of one.")
    language, source, target = options.language, options.source, options.target
    catalogue = load_catalogue(
        dataset, language=language, source=source, snapshots=chosen, machine=is_bare, target=target
    )
    if not any(entry.translations for entry in catalogue.entries):
        raise InputError(
            f"The dataset has no dictionary translations into {target_name(target)} to score "
            "against. Add some with `idiomkit import petci`, `import FILE` or `ocr`."
        )
    return catalogue


def _renderings(dataset: Dataset, options: EvaluationOptions) -> tuple[Catalogue, list[Rendering]]:
    """Of a corpus, of a test set, or else of the bare idioms, in every language."""
    systems, catalogue = options.system_files(), _catalogue(dataset, options)
    into = target_name(options.target)
    if corpus := options.corpus:
        renderings = from_corpus(
            catalogue, corpus, systems, options.reference, options.encoding, options.language
        )
    elif name := options.test_set:
        test_set = SentenceSet(dataset, name, options.target)
        if options.store:
            test_set.store(systems)
            options.notify(
                f"Stored the outputs of {counted(len(systems), 'system')} with the test set {name}."
            )
            systems = {}
        if not (renderings := test_set.renderings(catalogue, systems)):
            raise InputError(
                f'Nothing has translated the test set "{name}" into {into}. '
                f"Run `idiomkit collect ENGINE --sentences --test-set {name}` or "
                f"`idiomkit llm translate --test-set {name}`, or give --system NAME=FILE."
            )
    elif not (renderings := bare_renderings(catalogue)):
        raise InputError(
            f"The dataset has no machine translations into {into} to score. Get some with `idiomkit collect "
            "ENGINE` or `import FILE --engine NAME`, or give --corpus FILE and --system NAME=FILE."
        )
    return catalogue, renderings


def _languages(catalogue: Catalogue, renderings: Sequence[Rendering]) -> list[str]:
    """Those that can be scored: of sentences the commonest first, and of bare idioms the leading one."""
    if not renderings:
        raise InputError(_UNTRANSLATED)
    counts = Counter(each.idiom.language for each in renderings)
    languages = [language for language in ranked_languages(catalogue) if language in counts]
    if renderings[0].context:
        languages.sort(key=lambda language: -counts[language])
    return languages


@keywords_of(EvaluationOptions)
def evaluate(dataset: Dataset, options: EvaluationOptions) -> Evaluation:
    """Score machine translations of idioms against the dataset's dictionary translations.

    By default it scores each engine's main translation of each bare idiom. With a `corpus`, it scores the
    idioms in `systems`: files of line-aligned outputs, by name or as a pattern such as "outputs/*.en". With a
    stored `test_set`, it scores the stored outputs for its sentences and any `systems`, which `store` keeps.

    It scores one language: `language`, or else that of most sentences, or the leading dictionary's.
    `names`, `frequent` and `sample` narrow it to some idioms. `scorer` may be a `Judge`, in place of the
    model that runs on this machine. `to_label` is a sheet to write for people to label, with `sample` rows,
    and `labels` are such sheets, filled in, to store. `notify` is told what was written.
    """
    scorer, notify, seed = options.scorer_or(Scorer(dataset)), options.notify, options.seed
    catalogue, renderings = _renderings(dataset, options)
    named = {idiom.id for idiom in select_idioms(dataset, catalogue, names=options.names)}
    language, *others = _languages(catalogue, [each for each in renderings if each.idiom.id in named])
    if others:
        notify(
            f"Only the {LANGUAGES[language]} idioms are scored. --language also takes {' and '.join(others)}."
        )
    catalogue = in_language(catalogue, language)
    renderings = [each for each in renderings if each.idiom.language == language]
    names = sorted(named & catalogue.idioms.keys()) if options.names else []
    sample = None if options.to_label else options.sample
    wanted = select_idioms(
        dataset, catalogue, names=names, frequent=options.frequent, sample=sample, seed=seed
    )
    only = {idiom.id for idiom in wanted}
    if only.isdisjoint(each.idiom.id for each in renderings):
        raise InputError(_UNTRANSLATED)

    if options.labels:
        from idiomkit.evaluation.people.sheets import store_labels

        notify("\n".join(store_labels(dataset, as_list(options.labels))))
    evaluation = evaluate_catalogue(dataset, catalogue, renderings, scorer, only=only)
    if not evaluation.items:
        raise InputError(
            "None of the idioms that were translated has a dictionary translation into "
            f"{target_name(options.target)}. Add theirs with `idiomkit import FILE` or `add`."
        )
    if options.labels and not evaluation.people:
        notify("None of the labelled texts is among these items. Give the options that --to-label had.")
    if path := options.to_label:
        from idiomkit.evaluation.people.sheets import write_sheet

        drawn = draw(evaluation.items, options.sample or _ROWS_TO_LABEL, seed)
        write_sheet(dataset, catalogue, drawn, seed, Path(path))
        notify(f"Wrote {counted(len(drawn), 'row')} to label to {path}. Read them back with --labels.")
    return evaluation
