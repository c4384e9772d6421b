"""Signs that a system has the references by heart, so that it is being tested on its training data."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from idiomkit._plural import counted
from idiomkit.evaluation.comparing import error_pct
from idiomkit.evaluation.items import Rendering, ScoredItem, judged
from idiomkit.evaluation.scoring.phrases import Phrase

THE_REFERENCE = "the reference"  # as a source, beside the dictionaries
_MARKER = "(idiom"  # CC-CEDICT's
_LONG_TEXT_WORDS = 7  # two translators seldom agree on so many
_COPIED_SHARE = 0.02  # of a source's long translations, which chance does not explain


@dataclass(frozen=True)
class Copying:
    system: str
    marked: list[str]  # the ids of the idioms for which any of its outputs has the marker
    verbatim: list[str]  # those for which one is a long translation of `sources`, word for word
    sources: list[str]  # the dictionaries that it has by heart, or THE_REFERENCE
    error_pct_elsewhere: float | None

    @property
    def warning(self) -> str:
        signs = []
        if self.marked:
            signs.append(
                f'for {counted(len(self.marked), "idiom")} its output holds the label "{_MARKER})", which '
                "the CC-CEDICT dictionary puts on its entries"
            )
        if self.verbatim:
            signs.append(
                f"for {counted(len(self.verbatim), 'idiom')} it repeats {_LONG_TEXT_WORDS} words or more of "
                f"{' or '.join(self.sources)}, which chrF and BLEU therefore leave out"
            )
        rest = self.error_pct_elsewhere
        elsewhere = "" if rest is None else f" On the other idioms its error rate is {rest:.1f}%."
        return f"{self.system} seems to have copied a reference: {', and '.join(signs)}.{elsewhere}"


def _outputs(rendering: Rendering) -> list[str]:
    """The translation, and for a bare idiom the engine's alternatives."""
    results = () if rendering.context else rendering.idiom.results.get(rendering.system, ())
    return [rendering.translation, *(text for result in results for text in result.translations[1:])]


def _references(rendering: Rendering) -> Iterator[tuple[str, str]]:
    """Each with its source."""
    if rendering.context:
        yield THE_REFERENCE, rendering.context.reference
        return
    for entry in rendering.idiom.entries:
        yield from ((entry.source, text) for text in entry.translations)


def _is_long(text: str) -> bool:
    return len(text.split()) >= _LONG_TEXT_WORDS


def _copied_idioms(renderings: Sequence[Rendering]) -> dict[str, set[str]]:
    """By source, the idioms whose translation one system repeats, for the sources that it does so often."""
    could_show, repeated = defaultdict(set), defaultdict(set)
    for each in renderings:
        outputs = {Phrase(text).plain for text in _outputs(each) if _is_long(text)}
        for source, text in _references(each):
            if not _is_long(text):
                continue
            could_show[source].add(each.idiom.id)
            if outputs and Phrase(text).plain in outputs:
                repeated[source].add(each.idiom.id)
    return {
        source: idioms
        for source, idioms in repeated.items()
        if len(idioms) > max(1, _COPIED_SHARE * len(could_show[source]))
    }


def find_copying(renderings: Sequence[Rendering], items: Sequence[ScoredItem]) -> list[Copying]:
    """`renderings` may be more than were scored, since a few idioms may not show a system's habit."""
    by_system: dict[str, list[Rendering]] = defaultdict(list)
    for rendering in renderings:
        by_system[rendering.system].append(rendering)
    found = []
    for system, own in by_system.items():
        marked = {each.idiom.id for each in own if any(_MARKER in text.lower() for text in _outputs(each))}
        copied = _copied_idioms(own)
        verbatim = set().union(*copied.values())
        if suspect := marked | verbatim:
            unsuspected = (item for item in items if item.system == system and item.idiom_id not in suspect)
            elsewhere = error_pct(judged(unsuspected))
            found.append(Copying(system, sorted(marked), sorted(verbatim), sorted(copied), elsewhere))
    return found
