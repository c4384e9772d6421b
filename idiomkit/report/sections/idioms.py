"""The idioms themselves, and the dataset's size beside others."""

from collections.abc import Iterator

from idiomkit.languages.targets import is_english
from idiomkit.report.lists import Query
from idiomkit.report.plotting import COLOURS, Plot, axes, whole_ticks
from idiomkit.report.section import Section
from idiomkit.report.tables import NOT_APPLICABLE, TextTable, cell
from idiomkit.stats.petci.observations import DICTIONARY, MACHINE

_PUBLISHED_SIZES = (
    ("Oxford Dictionary of Idioms", NOT_APPLICABLE, "10,000"),
    ("Xinhua Idiom Dictionary", "10,481", NOT_APPLICABLE),
    ("4327 Chinese Idioms (estimated)", "4,327", "8,654"),
    ("CIBB", "50", "100"),
    ("CIKB (estimated)", "38,117", "33,000–114,000"),
    ("PETCI", "4,310", "29,936"),
)
_CREDIT = (
    "The other datasets' sizes are from Table 2 of Kenan Tang, “PETCI: A Parallel English Translation "
    "Dataset of Chinese Idioms” (2022)."
)


class Idioms(Section):
    id, title = "idioms", "Idioms"
    measures_translations = True

    def headlines(self) -> Iterator[str]:
        idioms = self.study.idioms
        if idioms["count"]:
            yield (
                f"An idiom has {idioms['mean_length']:.1f} characters on average, and "
                f"{idioms['four_character_pct']:.0f}% of the entries have four."
            )

    def tables(self) -> Iterator[TextTable]:
        idioms, subsets = self.study.idioms, self.study.subsets
        entries = cell(idioms["count"], Query("entries"))
        four = Query("entries", counted={"characters": 4})
        whole = Query("entries", field="jieba_whole", sign=1)
        rows = [
            ["Entries", entries],
            ["Distinct idioms", cell(idioms["distinct"], Query("entries", counted={"_first": True}))],
            ["Mean length (characters)", cell(idioms["mean_length"], Query("entries", field="characters"))],
            ["% with four characters", cell(idioms["four_character_pct"], four)],
            ["% that jieba keeps whole", cell(idioms["jieba_atomic_pct"], whole)],
        ]
        terms = {
            "Mean length (characters)": "A comma counts as a character.",
            "% that jieba keeps whole": "The share of Chinese entries that the jieba segmenter takes as "
            "one word.",
        }
        yield TextTable("idioms", "The idioms themselves", ["Measure", "Value"], rows, terms=terms)
        texts = cell(subsets[DICTIONARY].total + subsets[MACHINE].total, Query("translations"))
        header = ["Dataset", "Idioms", "English texts" if is_english(self.study.target) else "Texts"]
        rows = [["This dataset", entries, texts], *map(list, _PUBLISHED_SIZES)]
        yield TextTable("sizes", "Size beside other datasets", header, rows, note=_CREDIT)

    def plots(self) -> Iterator[Plot]:
        if not (lengths := self.study.idioms["lengths"]):
            return
        with axes() as (figure, ax):
            drawn = ax.bar([*map(int, lengths)], list(lengths.values()), color=COLOURS[-1])
            ax.bar_label(drawn, fmt="{:,.0f}", fontsize=8)
            whole_ticks(ax)
            ax.set(xlabel="Characters", ylabel="Entries")
        yield Plot("idiom-lengths", "Idioms by length.", figure)
