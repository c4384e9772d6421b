"""PETCI's Table 4, and the translations, entries and pairs that it counts."""

from collections import Counter
from collections.abc import Iterator

from idiomkit._bootstrap import RESAMPLES
from idiomkit._plural import counted
from idiomkit.dataset.loading import targets
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import target_name
from idiomkit.report.charts import distribution
from idiomkit.report.lists import Collection, Query, Record, Where
from idiomkit.report.plotting import Plot
from idiomkit.report.section import Section
from idiomkit.report.tables import TextTable, cell, interval, label, listed
from idiomkit.stats.petci.contrasts import IDIOMS_TO_RESAMPLE
from idiomkit.stats.petci.measures import GROUPS, MEASURES, Measure
from idiomkit.stats.petci.observations import DICTIONARY, MACHINE, Observation, has_spaces, pairs
from idiomkit.stats.petci.overlap import texts_by_source
from idiomkit.stats.petci.summary import Study
from idiomkit.stats.records import translation_record

_OF_ENTRIES = [measure for measure in MEASURES if measure.unit == "entry"]


def measure_query(measure: Measure, subset: str, **where: str | bool) -> Query:
    if measure.unit == "entry":
        shows: tuple[str, Where] = "translations", {"_subsets": subset, measure.field: True}
        return Query("entries", {"_covered": subset}, {f"{measure.field}_in": subset}, shows)
    of, own = "translations", {"_subsets": subset}
    if measure.unit == "pair":
        of, own = "pairs", {"source": subset}
    if measure.sign:
        return Query(of, own | where, field=measure.field, sign=measure.sign)
    return Query(of, counted=own | where, field=measure.field)


def _skipped(study: Study) -> str:
    names = ", ".join(measure.label for measure in study.skipped)
    return (
        names and f"These measures are not defined for {target_name(study.target)}, and are skipped: {names}."
    )


def target_notes(study: Study) -> Iterator[str]:
    """What the choice of a target language leaves out."""
    if others := [f"{code} ({target_name(code)})" for code in targets(study.dataset) if code != study.target]:
        measured = f"Only translations into {target_name(study.target)} are measured."
        yield f"{measured} --target also takes {listed(others)}."
    if skipped := _skipped(study):
        yield skipped


def _entry(seen: Observation, study: Study) -> Record:
    idiom, by_subset = seen.row.idiom, seen.by_subset()
    return {
        "id": idiom.id,
        "idiom": idiom.form,
        "language": idiom.language,
        "source": seen.row.entry.source,
        "gold": next((text.text for text in by_subset.get("gold", ())), ""),
        "characters": len(idiom.form),
        "jieba_whole": study.is_one_word[idiom.form] if idiom.language == "zh" else None,
        **{
            f"{measure.field}_in": tuple(name for name, texts in by_subset.items() if measure.ratio(texts)[0])
            for measure in _OF_ENTRIES
        },
        "_covered": tuple(by_subset),
        "_alternatives": tuple(f"{name} {len(texts) - 1}" for name, texts in by_subset.items()),
    }


def _pairs(seen: Observation) -> Iterator[Record]:
    by_subset = seen.by_subset()
    for side in (DICTIONARY, *seen.row.machine):
        for one, other, distance, single_edit in pairs(by_subset.get(side, [])):
            texts = {"id": seen.row.idiom.id, "source": side, "one": one.text, "other": other.text}
            yield texts | {"distance": distance, "single_edit": single_edit}


class Translations(Section):
    id, title = "translations", "Translations"
    measures_translations = True

    def cautions(self) -> Iterator[str]:
        yield from target_notes(self.study)
        if self.study.idioms["distinct"] < IDIOMS_TO_RESAMPLE:
            few = f"{LANGUAGES[self.language]} idioms" if self.language else "idioms"
            yield f"With so few {few}, read the figures as a description of these idioms only."

    def headlines(self) -> Iterator[str]:
        count, subsets = self.study.idioms["distinct"], self.study.subsets
        language = LANGUAGES[self.study.language]
        engines = f" (by {listed([*map(label, names)])})" if (names := self.study.catalogue.engines) else ""
        yield (
            f"This report covers {counted(count, f'{language} idiom')}, with "
            f"{counted(subsets[DICTIONARY].total, 'dictionary translation')} and "
            f"{counted(subsets[MACHINE].total, 'machine translation')}{engines}."
        )

    def findings(self) -> Iterator[str]:
        entries, subsets = self.study.idioms["count"], self.study.subsets
        covered = {name: subsets[name].entries for name in (DICTIONARY, *self.study.catalogue.engines)}
        if parts := [f"{label(name)} {count:,}" for name, count in covered.items() if count < entries]:
            yield (
                f"Some sources translate only a part of the {entries:,} entries ({', '.join(parts)}). "
                "A source's figures are of the entries that it covers."
            )

    def introduction(self) -> str:
        return "Translations are measured after cleaning, and before they are split or de-duplicated."

    def terms(self) -> dict[str, str]:
        return {
            "Entry": "One idiom's place in a dictionary. An idiom that its dictionary lists twice counts "
            "twice.",
            "Gold, Human": "An entry's first dictionary translation, and its other ones.",
            "Dictionary": "Gold and Human together.",
            "Machine": "All engines together. An engine is a translator site, an API or a model.",
        }

    def tables(self) -> Iterator[TextTable]:
        subsets = {name: each for name, each in self.study.subsets.items() if name in GROUPS or each.total}
        if not any(each.total for each in subsets.values()):
            return
        measures = [measure for measure in MEASURES if measure not in self.study.skipped]
        header = ["Measure", *map(label, subsets)]
        totals = (
            cell(each.total, Query("translations", counted={"_subsets": name}))
            for name, each in subsets.items()
        )
        values, intervals = [["Total", *totals]], []
        for measure in measures:
            values.append([measure.label])
            intervals.append([measure.label])
            for name, subset in subsets.items():
                figure, query = subset.figures.get(measure.key), measure_query(measure, name)
                values[-1].append(cell(figure.value if figure else None, query))
                intervals[-1].append(cell(interval(figure.interval if figure else None), query))
        terms = {measure.label: measure.definition for measure in measures}
        note = _skipped(self.study)
        yield TextTable("translations", "Translations by source", header, values, note=note, terms=terms)
        note = f"The middle 95% of {RESAMPLES:,} resamples of the idioms, each with all its translations."
        title = "95% bootstrap intervals over idioms"
        yield TextTable("intervals", title, header, intervals, note=note, folded=True)

    def plots(self) -> Iterator[Plot]:
        engines = self.study.catalogue.engines
        length = ("tokens", "Tokens", 15) if has_spaces(self.study.target) else ("chars", "Characters", 30)
        for name, caption, (field, unit, cap) in (
            ("lengths", "Length of translations, by source.", length),
            ("gold-distance", "Distance to the gold translation.", ("gold_distance", "Token edits", 15)),
        ):
            series: dict[str, Counter[int]] = {subset: Counter() for subset in ("gold", "human", *engines)}
            for text in (text for seen in self.study.observations for text in seen.translations):
                if (value := getattr(text, field)) is not None:
                    series[text.side if text.role == MACHINE else text.role][value] += 1
            yield from distribution(name, caption, (unit, "% of translations"), series, engines, cap)

    def _translations(self, seen: Observation) -> Iterator[Record]:
        by_source = texts_by_source(seen)
        by_subset = seen.by_subset()
        compared = tuple(by_subset) if by_subset.get("gold") else ()  # an engine is compared only beside gold
        for text in seen.translations:
            key, share = text.text.lower(), text.literalness
            givers = {name: texts[key] for name, texts in by_source.items() if key in texts}
            yield vars(translation_record(self.study, seen.row.idiom, text)) | {
                "_heading": label(text.side if text.role == MACHINE else text.role),
                "_source": "" if text.role == MACHINE else "; ".join(text.sources),
                "_raw": "" if text.raw == text.text else text.raw,
                "_literalness": f"renders {share:.0%} of the characters" if share else "",
                "_subsets": text.subsets,
                "_beside": compared,
                # For the overlap: the sources that cover the entry, give this text, and count it as distinct
                "_sources": tuple(by_source),
                "_given_by": tuple(givers),
                "_distinct_in": tuple(name for name, given in givers.items() if given is text),
            }

    def collections(self) -> Iterator[Collection]:
        observations = self.study.with_literalness
        yield Collection(
            "translations",
            "translation",
            (record for seen in observations for record in self._translations(seen)),
            line="text",
            heading="_heading",
            notes={"_source": "", "date": "", "_raw": "as read:", "_literalness": ""},
            searched=("text", "_raw"),
            in_columns=True,
        )
        leading = {seen.row.idiom.id: seen for seen in reversed(observations)}
        entries = (
            {**_entry(seen, self.study), "_first": leading[seen.row.idiom.id] is seen}
            for seen in observations
        )
        yield Collection("entries", "entry", entries)
        every_pair = (record for seen in observations for record in _pairs(seen))
        yield Collection("pairs", "pair", every_pair, line="one", notes={"other": "↔"})
