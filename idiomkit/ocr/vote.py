"""Settle each English word and mark between the two readers and the language.

Every change is logged as "rule: before -> after", and every close call leaves a risk.
"""

import math
import re
import unicodedata
from collections.abc import Container
from dataclasses import astuple, dataclass, field, replace
from itertools import combinations

import Levenshtein

from idiomkit.cleaning import confusions
from idiomkit.cleaning.repairs import (
    hyphen_is_real,
    pair_score,
    word_count,
    word_score,
)
from idiomkit.ocr.gaps import MARKS, Gap
from idiomkit.ocr.glyphs import Glyph, text_of

_WORD = re.compile(
    r"(?:[A-Za-z]\.)+[A-Za-z]\b\.?|\d+(?:[,.]\d+)+|[^\W_](?:[^\W_]|[@$|¢€£](?=[a-z])|'(?=[a-z]))*"
)
LANGUAGE_WEIGHT = 0.6


@dataclass
class Sense:
    text: str = ""
    risk: float = 0.0
    reason: str = ""
    suggestion: str | None = None
    _swap: tuple[int, str, str] | None = field(default=None, repr=False)

    def add(self, text: str, risk: float = 0.0, reason: str = "", instead: str | None = None) -> None:
        """Append text. The riskiest part so far gives the reason, and `instead` is its other reading."""
        if risk > self.risk:
            self.risk, self.reason = risk, reason
            self._swap = None if instead is None else (len(self.text), text, instead)
        self.text += text

    def finish(self) -> "Sense":
        if self._swap:
            at, text, instead = self._swap
            self.suggestion = _trim(self.text[:at] + instead + self.text[at + len(text) :])
        self.text = _trim(self.text)
        if self.text.count("(") != self.text.count(")") or self.text.count('"') % 2:
            self.add("", 0.7, "a bracket or quotation mark is not closed")
            self.suggestion = None if self.risk == 0.7 else self.suggestion
        if self.suggestion == self.text:
            self.suggestion = None
        return self


def _unaccented(word: str) -> str:
    """A speck above or below a letter is read as an accent."""
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))


def _trim(text: str) -> str:
    return " ".join(text.split())


def join_lines(glyphs: list[Glyph], compounds: Container[str], repairs: list[str]) -> list[Glyph]:
    """Replace line breaks by spaces, and put divided words together again."""
    text, joined, done = text_of(glyphs), [], 0
    for match in re.finditer(r"([\w'-]*\w)?( ?[-.·=~_,]{0,2}) ?\n[.·'_,: ]{0,3}(?=([\w'-]*))", text):
        before, mark, after = _unaccented(match[1] or ""), match[2], _unaccented(match[3])
        at, newline = match.start(2), text.index("\n", match.start())
        second = "".join(glyph.other or "" for glyph in glyphs[max(at - 1, 0) : newline])
        hyphen_seen = "-" in mark or "-" in second or "-" in glyphs[newline].missed
        halves = before.rpartition("-")[2], after.partition("-")[0]
        whole = word_count("".join(halves))
        lost = whole and (not all(map(word_count, halves)) or (min(map(len, halves)) > 1 and hyphen_seen))
        dash = mark.startswith(" ") and (
            not whole or (all(map(word_count, halves)) and pair_score(*halves) > 0)
        )
        if dash or not (before and after) or not ("-" in mark or (lost and glyphs[at - 1].source.room < 2.5)):
            joined += [*glyphs[done:newline], replace(glyphs[newline], char=" ")]
            done = newline + 1
            continue
        real = hyphen_is_real(before, after, compounds)
        joined += glyphs[done:at]
        done = match.end()
        last = joined[-1] = replace(joined[-1], other=joined[-1].other and joined[-1].other.rstrip("-"))
        last.risk, last.reason = min(real, 1 - real), f'"{before}-{after}" was divided at the end of a line'
        if real > 0.5:
            joined.append(Glyph("-", last.source))
        else:
            repairs.append(f"hyphen: {before}{mark} {after} -> {before}{after}")
    return joined + glyphs[done:]


def settle(glyphs: list[Glyph], repairs: list[str], *, semicolons: bool) -> list[Sense]:
    """The senses in a stretch of English without line breaks: one, unless semicolons divide it."""
    text = text_of(glyphs)
    spans = [match.span() for match in _WORD.finditer(text)]
    words = [text[start:end] for start, end in spans]
    senses, depth, done, before = [Sense()], 0, 0, ""
    for index, (start, end) in enumerate([*spans, (len(text), len(text))]):
        word, after = text[start:end], "".join(words[index + 1 : index + 2])
        gap = Gap(glyphs, done, start, before, word)
        closed = depth - gap.text.count(")") <= 0 or ")" not in text[start:].partition("(")[0]
        mark, risk, instead = astuple(gap.settle(divides=semicolons and closed))
        if _trim(mark) != _trim(gap.text) and ((before and word) or gap.text.strip(" ;")):
            rule = "punctuation" if any(sign in mark for sign in MARKS) else "speck"
            repairs.append(f"{rule}: {_trim(before + gap.text + word)} -> {_trim(before + mark + word)}")
        reason = (
            f'the mark between "{before}" and "{word}" is unclear' if before and word else "a mark is unclear"
        )
        if semicolons and closed and ";" in mark:
            tail, _, head = mark.partition(";")
            senses[-1].add(tail, risk, reason)
            senses.append(Sense(head.lstrip(" -")))
            depth = head.count("(")
        else:
            senses[-1].add(mark, risk, reason, instead)
            depth = max(0, depth + mark.count("(") - mark.count(")"))
        if word:
            context = before if mark == " " else "", after if text[end : end + 1] == " " else ""
            before = _settle_word(glyphs[start:end], *context, senses[-1], repairs)
        done = end
    return [sense.finish() for sense in senses if re.search(r"\w", sense.text)]


def _settle_word(glyphs: list[Glyph], before: str, after: str, sense: Sense, repairs: list[str]) -> str:
    """Add the likeliest reading of a word to `sense`, and return it."""
    read = text_of(glyphs)
    checked = all(glyph.other is not None for glyph in glyphs)
    second = "".join(glyph.other or "" for glyph in glyphs).strip(" .,;:()\"'-_‘") if checked else None
    carried = max(glyphs, key=lambda glyph: glyph.risk)
    sense.add("", carried.risk, carried.reason)
    certain = all(glyph.certainty > 0.97 and not glyph.missed for glyph in glyphs)
    if (
        (certain and second in (None, read) and word_count(read))
        or not re.search("[A-Za-z]", read)
        or "." in read
    ):
        sense.add(
            read,
            0.3 * (not checked and min(glyph.certainty for glyph in glyphs) < 0.6),
            f'"{read}" is hard to read',
        )
        return read

    scores, rules = {}, {}
    trust = min(glyph.other_confidence for glyph in glyphs)
    for word, (visual, rule) in _candidates(glyphs, second).items():
        parts = word.split()
        language = sum(map(word_score, parts)) + sum(map(pair_score, [before, *parts], [*parts, after]))
        language -= 3 * (word[0].isupper() and not read[0].isupper()) + (not word.isascii())
        language -= 2.5 * word[0].isupper() * bool(word_count(word))
        scores[word] = (
            visual + LANGUAGE_WEIGHT * language + (word == second) * (1 + 3 * trust) * read.isascii()
        )
        rules[word] = rule
    best, *others = sorted(scores, key=lambda word: -scores[word])
    risk = 1 - 1 / sum(math.exp(score - scores[best]) for score in scores.values())
    reason = f'"{best}" may be "{others[0]}"' if others else ""
    instead = others[0] if others else None
    if not all(map(word_count, best.split())):
        unknown = 0.15 if best == second and certain and trust > 0.85 else 0.6
        if unknown > risk:
            risk, reason, instead = unknown, f'"{best}" is not a known word', instead if risk > 0.05 else None
    elif second and second != best and all(map(word_count, second.split())) and trust > 0.6 and risk < 0.2:
        risk, reason, instead = 0.2, f'the readers disagree: "{best}" or "{second}"', second
    if second and second.lower() == best.lower():
        risk = min(risk, 0.15)
    if best != read:
        repairs.append(f"{rules[best]}: {read} -> {best}")
        if best != second and 0.03 < risk < 0.2 and best.replace(" ", "") != _unaccented(read):
            risk, reason, instead = 0.2, f'"{read}" was repaired to "{best}"', read
    sense.add(best, risk, reason, instead)
    return best.split()[-1]


def _candidates(glyphs: list[Glyph], second: str | None) -> dict[str, tuple[float, str]]:
    """Readings of a word, each with the log of how well the picture supports it and the rule that offers it."""
    read = text_of(glyphs)
    found: dict[str, tuple[float, str]] = {}

    def offer(word: str, visual: float, rule: str) -> None:
        if re.fullmatch(r"[A-Za-z']+( [A-Za-z']+)*", word) and visual > found.get(word, (-99, ""))[0]:
            found[word] = visual, rule

    edits = []  # where, how many characters it replaces, with what, and the log of its odds
    for at, glyph in enumerate(glyphs):
        edits += [
            (at, 1, char, math.log(p / glyph.certainty))
            for char, p in glyph.odds.items()
            if char != glyph.char and p > 0
        ]
        edits += [
            (at, 0, char, math.log(p / max(1 - p, 0.01)))
            for char, p in glyph.missed.items()
            if at or char != " "
        ]
    edits = sorted(edits, key=lambda edit: -edit[3])[:8]
    for chosen in [*combinations(edits, 1), *combinations(edits, 2)]:
        word = read
        for at, width, char, _ in sorted(chosen, reverse=True):
            word = word[:at] + char + word[at + width :]
        offer(word, sum(edit[3] for edit in chosen), "second choice")
    doubt = math.log(max(1 - min(glyph.certainty for glyph in glyphs), 0.002))
    if second:
        offer(second, max(doubt, -4.5) - 0.7 * Levenshtein.distance(read, second), "second reader")
    if not word_count(read):
        for word in filter(word_count, confusions.variants(read)):
            offer(word, doubt - 1.5, "confusion")
        for at in range(1, len(read)):
            if word_count(read[:at]) and word_count(read[at:]):
                offer(f"{read[:at]} {read[at:]}", -10 if second == read else -3.5, "space")
        if word_count(bare := _unaccented(read).replace("'", "")):
            offer(bare, -2 if len(bare) < 4 or "'" in read else -7, "speck")
    found[read] = 0.0, ""
    return found
