"""Evaluating systems against the dataset: what `idiomkit evaluate` prints."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from idiomkit._plural import counted
from idiomkit._progress import Progress, no_progress
from idiomkit.cleaning.rules import clean
from idiomkit.dataset.catalogue import Catalogue, find_snapshot, load_catalogue
from idiomkit.dataset.names import digest
from idiomkit.dataset.selection import select_idioms
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.evaluation import sentences
from idiomkit.evaluation.comparing import Paired, compare_systems
from idiomkit.evaluation.copying import Copying, find_copying
from idiomkit.evaluation.items import Item, Rendering
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.scorer import ModelScorer, Scorer
from idiomkit.evaluation.summary import SystemResult, UsualMetrics, frequency_bands, summarise
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import DEFAULT_TARGET, is_english, target_code, target_name

_SCORERS = {"default": Scorer(), "model": ModelScorer()}


@dataclass(frozen=True)
class Evaluation:
    """`pandas.DataFrame(evaluation.items)` has a row for each system and idiom."""

    signature: str
    systems: list[SystemResult]
    comparisons: list[Paired]  # every two systems
    copying: list[Copying]
    warnings: list[str]  # those of `copying` too
    sacrebleu: dict[str, str]  # its signatures
    bands: dict[str, str] = field(repr=False)  # each idiom's frequency band, by its id
    items: list[Item] = field(repr=False)

    @property
    def verdict(self) -> str:
        """Which system is best, in a sentence. Only items that two systems share decide between them."""
        if len(self.comparisons) < 2:
            return "".join(pair.verdict for pair in self.comparisons)
        beaten = {
            pair.first if pair.better == pair.second else pair.second
            for pair in self.comparisons
            if pair.better
        }
        best = [system.name for system in self.systems if system.name not in beaten]
        if not (beaten and best):
            return f"No clear difference between the {len(self.systems)} systems."
        if len(best) > 1:
            behind = ", ".join(sorted(beaten))
            return f"No clear difference between {', '.join(best)}. Behind another system: {behind}."
        wins = sum(pair.better == best[0] for pair in self.comparisons)
        return f"{best[0]} leads: it is clearly better than {wins} of the {len(beaten)} others."

    def as_json(self) -> dict[str, Any]:
        pairs = [asdict(pair) | {"verdict": pair.verdict} for pair in self.comparisons]
        return {
            "signature": self.signature,
            "verdict": self.verdict,
            "warnings": self.warnings,
            "systems": list(map(asdict, self.systems)),
            "comparisons": pairs,
            "copying": list(map(asdict, self.copying)),
            "sacrebleu": self.sacrebleu,
            "items": [{name: getattr(item, name) for name in item.__slots__} for item in self.items],
        }


def bare_renderings(catalogue: Catalogue, engines: Sequence[str] = ()) -> list[Rendering]:
    """Each engine's main translation of each idiom that it has answered."""
    return [
        Rendering(engine, idiom, next(iter(idiom.results[engine][0].translations), ""))
        for engine in engines or catalogue.engines
        for idiom in catalogue.idioms.values()
        if engine in idiom.results
    ]


def caveats(catalogue: Catalogue, items: Sequence[Item], scorer: Scorer) -> list[str]:
    """What must be said where the scorer is used outside Chinese to English."""
    languages = {catalogue.idioms[item.idiom_id].language for item in items}
    pairs = [
        f"{name} to {target_name(catalogue.target)}"
        for code, name in LANGUAGES.items()
        if code in languages and not (code == "zh" and is_english(catalogue.target))
    ]
    more = "" if scorer.knows_literal(catalogue.target) else " Literal errors count as wrong."
    warning = (
        f"Scores were validated on Chinese to English only, so those for {' and '.join(pairs)} are rough."
    )
    return [warning + more] if pairs else []


def _usual_pairs(
    catalogue: Catalogue, items: Sequence[Item], known: Mapping[str, list[str]]
) -> tuple[list[str], list[list[str]]]:
    """Texts with their references: the dictionary's for a bare idiom, and the given one for a sentence."""
    pairs = {}
    for item in items:
        if item.line is None:
            language = catalogue.idioms[item.idiom_id].language
            text = clean(item.translation, language=language, target=catalogue.target)
            pairs[item.place] = text, known[item.idiom_id]
        elif item.reference:
            pairs["", item.corpus, item.line] = item.translation, [item.reference]
    return [text for text, _ in pairs.values()], [references for _, references in pairs.values()]


def _signature(catalogue: Catalogue, renderings: Sequence[Rendering], scorer: str) -> str:
    """`items` tells apart corpora, systems' files and selections, which the dataset's own digest cannot."""
    scored = [(each.system, each.idiom.id, each.translation, each.context) for each in renderings]
    return signature(catalogue, "default", items=digest(json.dumps(scored), 8), scorer=scorer)


def evaluate_catalogue(
    catalogue: Catalogue,
    renderings: Sequence[Rendering] | None = None,
    *,
    scorer: Scorer | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Score the catalogue's engines on bare idioms, or else the given renderings of its idioms.

    Where there is nothing to score, the evaluation has no systems.
    """
    scorer = scorer or Scorer()
    given = bare_renderings(catalogue) if renderings is None else renderings
    idioms = {each.idiom.id: each.idiom for each in given}
    known = {
        key: texts
        for key, idiom in idioms.items()
        if (texts := dictionary_translations(idiom, catalogue.target))
    }
    scored = [each for each in given if each.idiom.id in known]
    items = scorer.score(scored, catalogue.target, progress)

    systems: dict[str, list[Item]] = {}
    for item in items:
        systems.setdefault(item.system, []).append(item)
    usual = UsualMetrics(catalogue.target)
    metrics = {name: usual.measure(*_usual_pairs(catalogue, own, known)) for name, own in systems.items()}
    bands = frequency_bands([idioms[key] for key in known])
    copying = find_copying(scored, items, catalogue.target)
    warnings = [each.warning for each in copying] + caveats(catalogue, items, scorer)
    if unknown := len(idioms) - len(known):
        warnings.append(f"Left out for want of a dictionary translation: {counted(unknown, 'idiom')}.")
    return Evaluation(
        signature=_signature(catalogue, scored, scorer.name),
        systems=summarise(systems, metrics, bands, knows_literal=scorer.knows_literal(catalogue.target)),
        comparisons=compare_systems(list(systems.items())),
        copying=copying,
        warnings=warnings,
        sacrebleu=usual.signatures,
        bands={idiom: band for idiom, (band, _) in bands.items()},
        items=items,
    )


def evaluate(
    dataset: Dataset,
    *,
    corpus: sentences.File | None = None,
    test_set: str | None = None,
    systems: Mapping[str, sentences.File] | None = None,
    reference: sentences.File | None = None,
    encoding: str | None = None,
    language: str | None = None,
    source: str | None = None,
    target: str = DEFAULT_TARGET,
    snapshots: Sequence[str] = (),
    names: Sequence[str] = (),
    frequent: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    scorer: str | Scorer = "default",
    progress: Progress = no_progress,
) -> Evaluation:
    """Score machine translations of idioms against the dataset's dictionary translations.

    By default it scores each engine's main translation of each bare idiom. With a `corpus`, it scores the
    idioms in `systems`, which are files of line-aligned outputs by name. With a stored `test_set`, it scores
    what sites and models have made of those sentences, and any `systems`.

    `names`, `frequent` and `sample` narrow it to some idioms. `scorer` is "default", "model" (which needs the
    `models` extra) or a `scoring.judge.Judge`.
    """
    if isinstance(scorer, str):
        if scorer not in _SCORERS:
            raise UsageError(f'There is no scorer "{scorer}". Choose from: {", ".join(_SCORERS)}.')
        scorer = _SCORERS[scorer]
    if corpus and (test_set or not systems):
        raise UsageError("--corpus needs at least one --system NAME=FILE, and does not go with --test-set.")
    if not corpus and (reference or encoding or (systems and not test_set)):
        raise UsageError("--system, --reference and --encoding need the --corpus that was translated.")
    bare = not (corpus or test_set)
    if snapshots and not bare:
        raise UsageError("--snapshot chooses among translations of bare idioms. Leave it out for sentences.")
    chosen = [find_snapshot(dataset, name) for name in snapshots]
    if len({snapshot.engine for snapshot in chosen}) < len(set(chosen)):
        raise UsageError("Name one snapshot of each engine. `idiomkit diff OLD NEW` compares two of one.")
    catalogue = load_catalogue(
        dataset, language=language, source=source, snapshots=chosen, machine=bare, target=target_code(target)
    )
    into = target_name(catalogue.target)
    if not any(entry.translations for entry in catalogue.entries):
        raise InputError(
            f"The dataset has no dictionary translations into {into} to score against. "
            "Add some with `idiomkit import petci`, `import FILE` or `ocr`."
        )
    if corpus:
        renderings = sentences.from_corpus(catalogue, corpus, systems or {}, reference, encoding)
    elif test_set:
        renderings = sentences.from_test_set(dataset, catalogue, test_set, systems or {})
    elif not (renderings := bare_renderings(catalogue)):
        raise InputError(
            f"The dataset has no machine translations into {into} to score. Get some with `idiomkit collect "
            "ENGINE` or `import FILE --engine NAME`, or give --corpus FILE and --system NAME=FILE."
        )
    if names or frequent or sample:
        wanted = select_idioms(dataset, catalogue, names=names, frequent=frequent, sample=sample, seed=seed)
        ids = {idiom.id for idiom in wanted}
        if not (renderings := [each for each in renderings if each.idiom.id in ids]):
            raise InputError("No system has translated the chosen idioms. Choose others, or more.")
    evaluation = evaluate_catalogue(catalogue, renderings, scorer=scorer, progress=progress)
    if not evaluation.items:
        raise InputError(
            f"None of the idioms that were translated has a dictionary translation into {into}. "
            "Add theirs with `idiomkit import FILE` or `add`."
        )
    return evaluation
