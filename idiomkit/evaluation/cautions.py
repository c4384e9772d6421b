"""What a reader of the rates must be told: where the scorer is out of its depth, or a file out of step."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from idiomkit._plural import counted
from idiomkit.dataset.catalogue import Catalogue
from idiomkit.dataset.names import language_of
from idiomkit.evaluation.items import ScoredItem, judged
from idiomkit.evaluation.scoring.evident import ANOTHER_LINE
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import is_english, target_name

_MOST_LINE_ODDS = 4.0  # the most log-odds that one line can give, since a line may be cut short or very free
_SLIP_ODDS = 2 * _MOST_LINE_ODDS  # the log-odds against a file's going out of step at a line, or back in


def caveats(catalogue: Catalogue, items: Sequence[ScoredItem]) -> list[str]:
    """What must be said where meaning is judged outside Chinese to English."""
    if not (scored := judged(items)):
        return []
    language = language_of(scored[0].idiom_id)
    if language == "zh" and is_english(catalogue.target):
        return []
    pair = f"{LANGUAGES[language]} to {target_name(catalogue.target)}"
    return [f"Scores were validated on Chinese to English only, so those for {pair} are rough."]


def _out_of_step(odds: Sequence[float]) -> list[bool]:
    """For lines in order, the likeliest course in and out of step, given each one's log-odds of being in."""
    in_step, out_of_step = 0.0, -_SLIP_ODDS  # the log-odds of the best course that ends in each state
    switches = []
    for own in odds:
        comes_back, slips = out_of_step - _SLIP_ODDS > in_step, in_step - _SLIP_ODDS > out_of_step
        switches.append((comes_back, slips))
        in_step, out_of_step = max(in_step, out_of_step - _SLIP_ODDS), max(out_of_step, in_step - _SLIP_ODDS)
        in_step += min(_MOST_LINE_ODDS, max(-_MOST_LINE_ODDS, own))
    is_out = out_of_step > in_step
    course = []
    for comes_back, slips in reversed(switches):
        course.append(is_out)
        is_out = not slips if is_out else comes_back
    return course[::-1]


def _stray_lines(items: Sequence[ScoredItem]) -> Iterator[tuple[str, int]]:
    """The corpus and number of each line that is in a stretch of other lines' translations."""
    odds = {(item.corpus, item.line): item.aligned or 0.0 for item in items if item.line is not None}
    for _, own in groupby(sorted(odds), key=lambda place: place[0]):
        places = list(own)
        for place, is_out in zip(places, _out_of_step([odds[place] for place in places]), strict=True):
            if is_out:
                yield place


def fail_stray_lines(system: str, items: Sequence[ScoredItem]) -> tuple[list[ScoredItem], list[str]]:
    """One system's items, with a warning if it is out of step, which a run of lines shows better than one."""
    if not (stray := dict.fromkeys(_stray_lines(items))):
        return list(items), []
    failed = []
    for item in items:
        if (item.corpus, item.line) in stray:
            item = replace(item, span="", score=0.0, label="wrong", reason=ANOTHER_LINE)
        failed.append(item)
    corpus, line = next(iter(stray))
    warning = (
        f"{system} seems to be out of step with the source, at or before {corpus or 'the corpus'}'s line "
        f"{line:,}: {counted(len(stray), 'line')} with an idiom translate other lines, and count as wrong. "
        "Look for a missing, added or misplaced line."
    )
    return failed, [warning]
