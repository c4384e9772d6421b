"""How literally the dictionary and each engine translate."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from statistics import fmean

from idiomkit.languages import LANGUAGES
from idiomkit.report.lists import Query
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell, label, listed, side_name
from idiomkit.stats.petci.observations import DICTIONARY, Observed


def _mean(texts: list[Observed]) -> float | None:
    return fmean(text.literalness or 0 for text in texts) if texts else None


class Literalness(Section):
    id, title = "literalness", "Literalness"
    measures_translations = True

    @cached_property
    def _by_side(self) -> dict[str, list[Observed]]:
        texts: dict[str, list[Observed]] = defaultdict(list)
        for text in (text for seen in self.study.with_literalness for text in seen.translations):
            if text.literalness is not None:
                texts[text.side].append(text)
        return {side: texts[side] for side in (DICTIONARY, *self.study.catalogue.engines) if side in texts}

    def headlines(self) -> Iterator[str]:
        if shares := [f"{_mean(texts):.0%} for {side_name(side)}" for side, texts in self._by_side.items()]:
            idiom = f"a {LANGUAGES[self.study.language]} idiom"
            yield f"The mean share of {idiom}'s characters that a translation renders: {listed(shares)}."

    def introduction(self) -> str:
        return (
            "A translation's literalness is the share of its idiom's characters that it renders, from 0 to "
            "1. A character counts if the translation has a word of its entry in CC-CEDICT, so a synonym of "
            "that is missed. Only idioms that are written wholly in Han characters, or have hanja, are "
            "measured. The measure tells CC-CEDICT's literal senses from its figurative ones with an AUC of "
            "0.93."
        )

    def tables(self) -> Iterator[TextTable]:
        rows, language = [], LANGUAGES[self.study.language]
        for side, texts in self._by_side.items():
            every = Query("translations", {"_subsets": side}, field="literalness")
            first = Query("translations", {"_subsets": side, "first": True}, field="literalness")
            firsts = [text for text in texts if text.first]
            rows.append([label(side), language, cell(_mean(texts), every), cell(_mean(firsts), first)])
        header = ["Source", "Idioms", "All translations", "First translations"]
        yield TextTable("literalness", "Mean share of characters rendered", header, rows, text_columns=2)
