"""Signs that a system has the references by heart, so that it is being tested on its training data."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from idiomkit._plural import counted
from idiomkit.evaluation.comparing import percent
from idiomkit.evaluation.items import Rendering, ScoredItem
from idiomkit.evaluation.scoring.meaning import dictionary_translations
from idiomkit.evaluation.scoring.phrases import Phrase

_MARKER = "(idiom"  # CC-CEDICT's
_LONG = 7  # words; two translators seldom agree on so many
_NOTABLE = 0.02  # the share of idioms with such agreement that chance does not explain


@dataclass(frozen=True)
class Copying:
    system: str
    marked: list[str]  # the ids of the idioms for which any of its outputs has the marker
    verbatim: list[str]  # those for which one is a long reference, word for word
    error_pct_elsewhere: float | None

    @property
    def warning(self) -> str:
        signs = [
            f"for {counted(len(idioms), 'idiom')} its output {sign}"
            for idioms, sign in (
                (
                    self.marked,
                    f'holds the label "{_MARKER})", which the CC-CEDICT dictionary puts on its entries',
                ),
                (self.verbatim, f"repeats a reference of {_LONG} words or more"),
            )
            if idioms
        ]
        rest = self.error_pct_elsewhere
        return f"{self.system} seems to have copied a reference: {', and '.join(signs)}." + (
            "" if rest is None else f" On the other idioms its error rate is {rest:.1f}%."
        )


def _outputs(rendering: Rendering) -> list[str]:
    """The translation, and for a bare idiom the engine's alternatives."""
    results = () if rendering.context else rendering.idiom.results.get(rendering.system, ())
    return [rendering.translation, *(text for result in results for text in result.translations[1:])]


def _is_verbatim(rendering: Rendering, target: str) -> bool:
    long = {Phrase(text).plain for text in _outputs(rendering) if len(text.split()) >= _LONG}
    if not long:
        return False
    context = rendering.context
    references = [context.reference] if context else dictionary_translations(rendering.idiom, target)
    return any(Phrase(text).plain in long for text in references)


def find_copying(renderings: Sequence[Rendering], items: Sequence[ScoredItem], target: str) -> list[Copying]:
    by_system: dict[str, list[Rendering]] = defaultdict(list)
    for rendering in renderings:
        by_system[rendering.system].append(rendering)
    found = []
    for system, own in by_system.items():
        marked = {each.idiom.id for each in own if any(_MARKER in text.lower() for text in _outputs(each))}
        verbatim = {each.idiom.id for each in own if _is_verbatim(each, target)}
        if marked or len(verbatim) > max(1, _NOTABLE * len(own)):
            suspect = marked | verbatim
            errors = [
                item.is_error for item in items if item.system == system and item.idiom_id not in suspect
            ]
            found.append(Copying(system, sorted(marked), sorted(verbatim), percent(sum(errors), len(errors))))
    return found
