"""Each engine beside the dictionary: the findings, with the table and the plots that they cite."""

from collections.abc import Iterator

from idiomkit._plural import counted
from idiomkit.languages import LANGUAGES
from idiomkit.report.charts import Bars, bars, styles
from idiomkit.report.plotting import Plot
from idiomkit.report.section import Section
from idiomkit.report.sections.translations import measure_query
from idiomkit.report.tables import TextTable, cell, label, listed, side_name
from idiomkit.stats.petci.contrasts import IDIOMS_TO_RESAMPLE, Contrast, EngineAndDictionary
from idiomkit.stats.petci.measures import Figure
from idiomkit.stats.petci.observations import DICTIONARY

_WAYS = ("All translations", "First translation only")
_VERDICTS = {
    "higher": "higher",
    "lower": "lower",
    "mixed": "depends on alternatives",
    "unclear": "no clear difference",
    "too few": "too few idioms",
}
_SUBJECTS = {  # each measure's plot, and what its figure is of, in the order of their claim to a headline
    "tokens": ("mean-length", "Mean length of a translation, in words and punctuation marks"),
    "chars": ("mean-length", "Mean length of a translation, in characters"),
    "pinyin_name_pct": ("names", "Translations that take the idiom for a name and write it in pinyin"),
    "cc_pct": ("conjunctions", "Translations with a conjunction, a sign that both halves were kept"),
}


def _stated(figure: Figure) -> str:
    return f"{figure.value:.1f}%" if figure.scale == 100 else f"{figure.value:.1f}"


def _headline(key: str, contrasts: list[Contrast], language: str) -> str:
    """Engines that cover the same entries share the dictionary's figure."""
    by_dictionary: dict[str, list[str]] = {}
    for each in contrasts:
        own, theirs = map(_stated, each.every)
        by_dictionary.setdefault(theirs, []).append(f"{own} for {label(each.engine)}")
    parts = [f"{listed(own)}, against {theirs} for the dictionary" for theirs, own in by_dictionary.items()]
    _, subject = _SUBJECTS[key]
    return f"{subject} ({language} idioms): {'; '.join(parts)}."


def _claim(contrast: Contrast) -> str:
    name = label(contrast.engine)
    lower, higher = ("has fewer", "has more") if contrast.measure.sign else ("is shorter", "is longer")
    every, first = (" against ".join(map(_stated, sides)) for sides in (contrast.every, contrast.first))
    claim = {
        "higher": f"{name} {higher} than the dictionary",
        "lower": f"{name} {lower} than the dictionary",
        "mixed": f"{name}'s difference from the dictionary depends on whether alternatives count",
        "unclear": f"{name} shows no clear difference from the dictionary",
        "too few": f"{name} shares only {counted(contrast.entries, 'entry', 'entries')} with the "
        "dictionary, too few to tell",
    }[contrast.verdict]
    return f"{claim} ({every}; first translations only, {first})."


def _row(contrast: Contrast) -> list[str]:
    engine, measure = contrast.engine, contrast.measure

    def cells(sides: EngineAndDictionary, **first: bool) -> list[str]:
        return [
            cell(sides.engine.value, measure_query(measure, engine, _beside=DICTIONARY, **first)),
            cell(sides.dictionary.value, measure_query(measure, DICTIONARY, _beside=engine, **first)),
        ]

    numbers = [*cells(contrast.every), *cells(contrast.first, first=True)]
    return [f"{label(engine)}: {measure.label}", _VERDICTS[contrast.verdict], *numbers]


class Engines(Section):
    id, title = "engines", "Engines"
    measures_translations = True

    def _by_measure(self) -> dict[str, list[Contrast]]:
        found: dict[str, list[Contrast]] = {}
        for contrast in self.study.contrasts:
            found.setdefault(contrast.measure.key, []).append(contrast)
        return found

    def _single_edits(self) -> dict[str, Figure]:
        subsets = ((name, self.study.subsets[name]) for name in (DICTIONARY, *self.study.catalogue.engines))
        return {name: figure for name, subset in subsets if (figure := subset.figures.get("single_edit_pct"))}

    def headlines(self) -> Iterator[str]:
        """The clear differences in length, and in one more measure."""
        clear = {
            key: [each for each in contrasts if each.verdict in ("higher", "lower")]
            for key, contrasts in self._by_measure().items()
        }
        language = LANGUAGES[self.study.language]
        sentences = [_headline(key, clear[key], language) for key in _SUBJECTS if clear.get(key)]
        yield from sentences[:2]

    def findings(self) -> Iterator[str]:
        for key, contrasts in self._by_measure().items():
            if any(figure.value for each in contrasts for figure in each.every):
                yield "\n".join([f"{_SUBJECTS[key][1]}:", *map(_claim, contrasts)])
        shares = self._single_edits()
        if shares.keys() - {DICTIONARY} and any(each.part for each in shares.values()):
            parts = listed([f"{_stated(share)} for {side_name(name)}" for name, share in shares.items()])
            yield f"Pairs of a source's translations of one idiom that differ by a single word: {parts}."

    def introduction(self) -> str:
        return (
            "A source that gives more alternatives is likelier to have a feature in one of them. So each "
            "engine is compared with the dictionary twice, over the entries that both cover: by all "
            "translations, and by each side's first alone."
        )

    def tables(self) -> Iterator[TextTable]:
        header = ["Measure", "Verdict", "Engine, all", "Dictionary, all", "Engine, first", "Gold"]
        rows = [*map(_row, self.study.contrasts)]
        verdict = (
            "Higher or lower only if both comparisons say so, each by a paired bootstrap at 95% over at "
            f"least {IDIOMS_TO_RESAMPLE} idioms."
        )
        yield TextTable(
            "engines", "Each engine beside the dictionary", header, rows, 2, terms={"Verdict": verdict}
        )

    def plots(self) -> Iterator[Plot]:
        style = styles(self.study.catalogue.engines)
        for key, contrasts in self._by_measure().items():
            # Engines that cover the same entries share the dictionary's bars.
            groups: dict[tuple[Figure, Figure], list[Contrast]] = {}
            for each in contrasts:
                groups.setdefault((each.every.dictionary, each.first.dictionary), []).append(each)
            rows = []
            for figures, group in groups.items():
                entries = f"\n({counted(group[0].entries, 'entry', 'entries')})" if len(groups) > 1 else ""
                rows.append(Bars(label(DICTIONARY) + entries, style[DICTIONARY], figures))
                rows += [
                    Bars(label(each.engine), style[each.engine], (each.every.engine, each.first.engine))
                    for each in group
                ]
            name, subject = _SUBJECTS[key]
            yield from bars(name, f"{subject}.", contrasts[0].measure.label, rows, _WAYS)
        rows = [Bars(label(name), style[name], [share]) for name, share in self._single_edits().items()]
        caption = "Pairs of alternatives that differ by a single word."
        yield from bars("single-edits", caption, "% of pairs", rows)
