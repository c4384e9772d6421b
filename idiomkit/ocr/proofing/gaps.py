"""Settle what stands between two English words: punctuation, brackets, a dash, or only a speck."""

import re
from dataclasses import dataclass

from idiomkit.languages.english import ABBREVIATIONS
from idiomkit.ocr.layout.glyphs import Glyph, spare_width, text_of
from idiomkit.ocr.proofing.likelihood import AFTER_COMMA, Print, pair_score, punctuation_odds

MARKS = (";", ",", ".", ":")
_SPECKS = re.compile(r"[·•_~^*°˙¨¸‚„。、\\|]")
_ENDINGS = ("s", "es", "ly", "d", "ed", "ing", "al", "ness")  # as in "quick(ly)"
_NEVER_JOINED = ("of", "the", "a", "an", "at", "and", "to")
_DASH = re.compile(r"[-–—]+")
_IN_DOUBT = 0.79  # a chance just low enough to be put before a person


@dataclass(frozen=True)
class SettledGap:
    text: str
    risk: float = 0.0
    instead: str | None = None


class Gap:
    """The characters from `start` to `end` of a text, between the words `before` and `after`."""

    def __init__(self, glyphs: list[Glyph], start: int, end: int, before: str, after: str) -> None:
        self.glyphs, self.before, self.after = glyphs[start:end], before, after
        self.text = text_of(self.glyphs)
        self.missed = {sign: p for glyph in glyphs[start : end + 1] for sign, p in glyph.missed.items()}
        self.spare = spare_width(glyphs[start - 1], glyphs[end]) if before and after else None
        self.lone = text_of(glyphs[max(0, start - len(before) - 1) : end + len(after) + 1]).count("-") < 2
        self.second: str | None = None  # what the second reader saw here
        if start and (last := glyphs[start - 1].other) is not None:
            others = (glyph.char if glyph.other is None else glyph.other for glyph in self.glyphs)
            self.second = re.sub(r"^\w+", "", last) + "".join(others)

    def settle(self, book: Print, *, divides: bool) -> SettledGap:
        """`divides` says that a semicolon may end a sense here."""
        if self.text in ("-", "/") and self.before and self.after:
            return self._joiner()
        text = _SPECKS.sub("", self.text).replace("…", "...")
        if not self.before:
            return SettledGap("".join(re.findall(r'\.\.\. ?|[("\[]', text)))
        tail, text = self._tail(text)
        if not self.after or (tail.endswith(".") and text == "'"):  # the end, or "sb.'s"
            return SettledGap(tail + (text if self.after else "".join(re.findall(r"[)\]?!]", text))))

        readings = self._readings(text, tail)
        odds = punctuation_odds(
            readings, self.before + tail, self.after, self._picture(text), divides=divides, commas=book.commas
        )
        mark, runner_up = sorted(odds, key=lambda mark: -odds[mark])[:2]
        opener = "".join(re.findall(r'[("\[]', text))
        middle, risk = self._middle(text)
        if rejected := [
            sign for sign in ",;" if sign != mark and any(seen.get(sign, 0) > 0.25 for seen in readings)
        ]:
            runner_up = rejected[0]
            odds[mark] = min(odds[mark], _IN_DOUBT)
        if book.worn and mark == "," and self.after not in AFTER_COMMA:
            odds[mark] = min(odds[mark], _IN_DOUBT)
        if " " not in text and not mark and opener == "(" and self.after in _ENDINGS:
            middle = ""
        instead = tail + (mark + " " if risk > 1 - odds[mark] else runner_up + middle) + opener
        return SettledGap(tail + mark + middle + opener, max(risk, 1 - odds[mark]), instead)

    def _picture(self, text: str) -> dict[str, float]:
        """How well each mark fits the ink. A speck after a word takes from the space; a comma does not."""
        mark = text.strip()
        if mark not in (",", "."):
            return {}
        as_speck = 1.0
        if self.spare is not None and self.spare < -0.15:
            as_speck *= 25
        if any(glyph.char == mark and glyph.certainty < 0.9 for glyph in self.glyphs):
            as_speck *= 20
        return {"": as_speck}

    def _joiner(self) -> SettledGap:
        """A hyphen between two words, or a speck in their space."""
        unseen = self.second is not None and self.text not in self.second
        phrase = pair_score(self.before, self.after) > 1
        certainty = self.glyphs[0].certainty
        could_be_space = phrase and self.lone
        should_be_space = could_be_space and self.before in _NEVER_JOINED
        if (could_be_space and certainty < 0.9) or (should_be_space and unseen):
            return SettledGap(" ", 0.3, self.text)
        risk = 1 - certainty
        if unseen or should_be_space:
            risk = max(0.3, risk)
        return SettledGap(self.text, risk, " ")

    def _tail(self, text: str) -> tuple[str, str]:
        """Split off what belongs to the word before: dots, an abbreviation's stop, closing brackets."""
        tail, dots = "", r" ?(?:\. ?){1,4}\."
        if found := re.match(dots, text) or ("..." in (self.second or "") and re.match(r" ?\.?", text)):
            tail = "..." if found[0].startswith(".") else " ..."
            text = text[found.end() :]
        elif self.before.lower() in ABBREVIATIONS:
            is_also_word = self.before in ("fig", "lit")
            if text[:1] == "." or (
                not is_also_word and (text[:1] in (",", ":", ";") or "." in (self.second or ""))
            ):
                tail = "."
                if text.startswith((".", ",")):
                    text = text[1:]
        is_plural = self.before.endswith("s") and "'" not in self.before and len(self.before) > 3
        possessive = "|'" if is_plural else ""
        closers = re.match(rf"(?:[)\]\"?!]|[., ](?=[)\]]){possessive})*", text)
        assert closers
        return tail + re.sub(r"[., ]|'(?=')", "", closers[0]), text[closers.end() :]

    def _middle(self, text: str) -> tuple[str, float]:
        """The space, dash or sign between the words, and the chance that it is wrong.

        A printed dash takes room of its own, and a speck does not.
        """
        if signs := "".join(re.findall(r"[^\s;,.:'(\"\[\-–—]", text)):
            if signs in ("/", "&", "=", "+"):
                return f" {signs} ", 0.1
            if not any(sign in signs for sign in ")]?!") and (self.spare or 0) < 0.4:
                return " ", 0.2
            return f" {signs} ", 0.5
        dash, second = _DASH.search(text), _DASH.search(self.second or "")
        if dash and " " not in text:
            return dash[0], 0.0
        sign = f" {dash[0] if dash else '-'} "
        both_spaces = bool(dash and f" {dash[0]} " in text)
        if self.spare is None:  # at the end of a line
            agreed = bool(dash) == bool(second) or self.second is None
            mark = sign if both_spaces or (dash and second) else " "
            if not agreed:
                return mark, 0.3
            return mark, 0.1 if dash else 0
        if dash or second or "-" in self.missed:
            if self.spare > 0.55:
                return sign, 0.05 if dash else 0.2
            if both_spaces and second:
                return sign, 0.3
            return " ", 0.15 if both_spaces else 0
        return " ", 0.0

    def _readings(self, text: str, tail: str) -> list[dict[str, float]]:
        """What each reader saw of a comma, a semicolon or the like."""
        seen = next((mark for mark in MARKS if mark in text), "")
        first = {seen: 1.0}
        if glyph := next((glyph for glyph in reversed(self.glyphs) if glyph.char == seen), None):
            first = {mark: p for mark, p in glyph.odds.items() if mark in ("", *MARKS)} or first
        if self.second is None:
            return [first]
        second = self.second.replace(".", "", tail.count("."))
        return [first, {next((mark for mark in MARKS if mark in second), ""): 1.0}]
