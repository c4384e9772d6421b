"""Turn a stretch of English, as read, into senses: join its lines and settle each word and mark.

Every change is logged as "rule: before -> after", and every close call leaves a risk.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from typing import NamedTuple

from idiomkit.languages.english import ABBREVIATIONS, UNFINISHED, word_count
from idiomkit.languages.script import unaccented
from idiomkit.ocr.layout.glyphs import Glyph, text_of
from idiomkit.ocr.proofing.gaps import MARKS, Gap
from idiomkit.ocr.proofing.likelihood import Print, hyphen_is_real, pair_score, word_score
from idiomkit.ocr.proofing.words import WordChoice, settle_word

DOUBTFUL = 0.2  # the risk from which a reading is put before a person
_WORD = re.compile(
    r"(?:[A-Za-z]\.)+[A-Za-z]\b\.?|\d+(?:[,.]\d+)+|[^\W_](?:[^\W_]|[@$|¢€£](?=[a-z])|'(?=(?:[stdm]|ll|re|ve|e[rn]|clock)\b))*"
)
# A line's last word, any hyphen or what that is read as, and the next line's first word: "misrepre-\nsent"
_LINE_END = re.compile(r"([\w'-]*\w)?( ?[-.·=~_,:]{0,2}(?: [.·])?) ?\n[.·'_,: ]{0,3}(?=([\w'-]*))")


class Doubted(NamedTuple):
    risk: float
    reason: str
    glyphs: Sequence[Glyph]


@dataclass
class Sense:
    text: str = ""
    risk: float = 0.0
    reason: str = ""
    suggestion: str | None = None
    doubted: list[Doubted] = field(default_factory=list, repr=False)  # the words and marks that are at risk
    _swap: tuple[int, str, str] | None = field(default=None, repr=False)

    @property
    def breaks_off(self) -> bool:
        """True for one such as "gild the". A single word may be the translation of a conjunction."""
        *earlier, last = self.text.split() or [""]
        return len(earlier) > 1 and (last in UNFINISHED or last == "one's")

    def add(
        self,
        text: str,
        risk: float = 0.0,
        reason: str = "",
        instead: str | None = None,
        at: Sequence[Glyph] = (),
    ) -> None:
        """Append text. The riskiest part so far gives the reason, and `instead` is its other reading."""
        if risk >= DOUBTFUL:
            self.doubted.append(Doubted(risk, reason, at))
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


def _trim(text: str) -> str:
    return " ".join(text.split())


def join_lines(glyphs: list[Glyph], compounds: Container[str], repairs: list[str]) -> list[Glyph]:
    """Replace line breaks by spaces, and put divided words together again."""
    text, joined, done = text_of(glyphs), [], 0
    for match in _LINE_END.finditer(text):
        before, mark, after = unaccented(match[1] or ""), match[2], unaccented(match[3])
        at, newline = match.start(2), text.index("\n", match.start())
        second = "".join(glyph.other or "" for glyph in glyphs[max(at - 1, 0) : newline])
        hyphen_seen = mark[:1] in ("-", ".") or "-" in second or "-" in glyphs[newline].missed
        halves = before.rpartition("-")[2], after.partition("-")[0]
        whole = word_count("".join(halves))
        lost = whole and (not all(map(word_count, halves)) or (min(map(len, halves)) > 1 and hyphen_seen))
        dash = mark.startswith(" ") and (
            not whole or (all(map(word_count, halves)) and pair_score(*halves) > 0)
        )
        if dash or not (before and after) or not ("-" in mark or (lost and glyphs[at - 1].cell.room < 2.5)):
            joined += [*glyphs[done:newline], replace(glyphs[newline], char=" ")]
            done = newline + 1
            continue
        foreign = not (match[1] + match[3]).isascii() and not whole  # a romanisation joins its syllables so
        real = 1.0 if foreign else hyphen_is_real(before, after, compounds)
        joined += glyphs[done:at]
        done = match.end()
        last = joined[-1] = replace(joined[-1], other=joined[-1].other and joined[-1].other.rstrip("-"))
        last.risk, last.reason = min(real, 1 - real), f'"{before}-{after}" was divided at the end of a line'
        if real > 0.5:
            joined.append(replace(last, char="-", odds={}, other=None, risk=0))
        else:
            repairs.append(f"hyphen: {before}{mark} {after} -> {before}{after}")
    return joined + glyphs[done:]


def settle(glyphs: list[Glyph], repairs: list[str], book: Print, *, semicolons: bool) -> list[Sense]:
    """The senses in a stretch of English without line breaks: one, unless semicolons divide it."""
    if glyphs and glyphs[0].cell.exact:
        return _as_printed(text_of(glyphs), semicolons=semicolons)
    quotes = [glyph for glyph in glyphs if glyph.char == '"']
    if len(quotes) == 1 and (quotes[0].certainty < 0.9 or quotes[0].other == ""):
        repairs.append('speck: " -> ')
        glyphs = [glyph for glyph in glyphs if glyph is not quotes[0]]
    glyphs = _mend_spaces(glyphs, repairs)
    text = text_of(glyphs)
    romanised = dict(_romanised(glyphs))
    kept = {at for span in romanised.items() for at in range(*span)}
    others = (word.span() for word in _WORD.finditer(text) if kept.isdisjoint(range(*word.span())))
    spans = sorted([*romanised.items(), *others])
    words = [text[start:end] for start, end in spans]
    senses, depth, done, before = [Sense()], 0, 0, ""
    for index, (start, end) in enumerate([*spans, (len(text), len(text))]):
        word, after = text[start:end], "".join(words[index + 1 : index + 2])
        gap = Gap(glyphs, done, start, before, word)
        closed = depth - gap.text.count(")") <= 0 or ")" not in text[start:].partition("(")[0]
        mark, risk, instead = astuple(gap.settle(book, divides=semicolons and closed))
        if start in romanised and before and gap.text in (" ", ", ", ". "):
            mark, risk = gap.text, 0
        if _trim(mark) != _trim(gap.text) and ((before and word) or gap.text.strip(" ;")):
            rule = "speck" if word else "ending"
            if any(sign in mark for sign in MARKS):
                rule = "punctuation"
            repairs.append(f"{rule}: {_trim(before + gap.text + word)} -> {_trim(before + mark + word)}")
        reason = (
            f'the mark between "{before}" and "{word}" is unclear' if before and word else "a mark is unclear"
        )
        around = glyphs[max(0, done - 1) : start + 1]
        if semicolons and closed and ";" in mark:
            tail, _, head = mark.partition(";")
            senses[-1].add(tail, risk, reason, at=around)
            senses.append(Sense(head.lstrip(" -")))
            depth = head.count("(")
        else:
            senses[-1].add(mark, risk, reason, instead, around)
            depth = max(0, depth + mark.count("(") - mark.count(")"))
        if word:
            context = before if mark == " " else "", after if text[end : end + 1] == " " else ""
            for glyph in glyphs[start:end]:
                senses[-1].add("", glyph.risk, glyph.reason, at=[glyph])
            choice = WordChoice(word)
            if mark + word != ".'s" and start not in romanised:
                choice = settle_word(glyphs[start:end], *context, repairs)
            senses[-1].add(*choice, at=glyphs[start:end])
            before = choice.text.split()[-1]
        done = end
    return [sense.finish() for sense in senses if re.search(r"\w", sense.text)]


def _as_printed(text: str, *, semicolons: bool) -> list[Sense]:
    """The senses of a text that was not recognised but given, so that nothing in it is repaired."""
    parts = re.findall(r"(?:\([^()]*\)|[^;])+", text) if semicolons else [text]
    ended = re.compile(rf"(?i)(?<![.\w])(?:{'|'.join(map(re.escape, ABBREVIATIONS))})\.$|\.\.$")
    parts = [_trim(part).strip(" ,;:") for part in parts]
    return [
        Sense(part if ended.search(part) else part.removesuffix(".")).finish()
        for part in parts
        if re.search(r"\w", part)
    ]


def _romanised(glyphs: list[Glyph]) -> Iterator[tuple[int, int]]:
    """The spans of accented words, of short brackets that hold one, and of citations such as "(Ch.)".

    English has nothing to say of their spelling.
    """
    for chunk in re.finditer(r"\([^()]{1,30}\)|\w[\w'-]*\w", text_of(glyphs)):
        own = glyphs[slice(*chunk.span())]
        accents = [
            glyph.certainty for glyph in own if glyph.char.isalpha() and unaccented(glyph.char) != glyph.char
        ]
        words = re.findall(r"[^\W\d]+", unaccented(chunk[0]))
        english = all(word_count(word) for word in words)
        specked = english and len(accents) == 1 and len(chunk[0].strip("()")) > 3
        cited = re.fullmatch(r"\((?:[A-Z]\w{0,5}[.,] ?)+\)", chunk[0])
        if cited or (accents and not specked and (max(accents) > 0.9 or len(accents) > 1 or not english)):
            yield chunk.span()


def _mend_spaces(glyphs: list[Glyph], repairs: list[str]) -> list[Glyph]:
    """Close a space that divides a word into parts, not both of which are words."""
    closed = set()
    for match in re.finditer(r"(?<![\w'-])([A-Za-z]+) (?=([a-z]+)(?![\w'-]))", text_of(glyphs)):
        first, second, space = match[1], match[2], glyphs[match.end(1)]
        gain = word_score(first + second) - word_score(first) - word_score(second) - pair_score(first, second)
        unsure = space.certainty < 0.9 or space.other == ""
        are_words = word_count(first) and word_count(second)
        if word_count(first + second) and gain > 6 and (unsure or not are_words):
            closed.add(match.end(1))
            repairs.append(f"space: {first} {second} -> {first}{second}")
    return [glyph for at, glyph in enumerate(glyphs) if at not in closed]
