"""A folder for the Hugging Face Hub: the translations, and a card that says where they came from."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from idiomkit._markdown import markdown_text
from idiomkit.dataset.catalogue import snapshots_by_age
from idiomkit.dataset.records import DOUBTS, SOURCES, Result, Source
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.files import write_file
from idiomkit.errors import InputError
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.split_file import PARTS
from idiomkit.formats.table_rows import TableRow, with_revision
from idiomkit.formats.tables.jsonl import write_records
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import target_name

_TAG = "- idiomkit"  # in the card's front matter, which is how we know a README as ours
# Of the ids that the Hub takes, those that are used for data. Any other licence is "other", with its name.
_HUB_LICENCES = re.compile(
    r"apache-2\.0|mit|bsd-[23]-clause|cc0-1\.0|cc-by(-sa|-nc|-nc-sa|-nc-nd)?-[34]\.0|cc-by-nd-4\.0|odbl|odc-by"
    r"|pddl|cdla-(sharing-1|permissive-[12])\.0|a?gpl-3\.0|gpl-2\.0|gfdl|unlicense"
)


def _without_blanks(rows: Sequence[TableRow]) -> list[TableRow]:
    """An idiom that has no translation at all keeps one row."""
    shown = {row.line.idiom_id for row in rows if row.line.translation.strip()}
    kept = []
    for row in rows:
        if row.line.translation.strip():
            kept.append(row)
        elif row.line.idiom_id not in shown and not row.line.role:
            shown.add(row.line.idiom_id)
            kept.append(row)
    return kept


@dataclass
class HubFolder:
    excerpt: Excerpt
    part_of: Mapping[str, str] = field(default_factory=dict)  # each idiom's split, if there are splits
    limits: list[str] = field(default_factory=list)  # sentences for the card, beside those that it finds

    @cached_property
    def rows(self) -> list[TableRow]:
        if rows := _without_blanks(list(self.excerpt.table())):
            return rows
        raise InputError(
            f"The dataset has no idioms to release{self.excerpt.narrowed}. Import or add some first."
        )

    @cached_property
    def records(self) -> list[dict[str, object]]:
        records = [with_revision(row.line)._asdict() for row in self.rows]
        if self.part_of:
            return [record | {"split": self.part_of[record["idiom_id"]]} for record in records]
        return records

    @cached_property
    def splits(self) -> dict[str, list[dict[str, object]]]:
        """The records of each split that has any. `datasets` refuses an empty one."""
        by_part = {part: [each for each in self.records if each.get("split") == part] for part in PARTS}
        return {part: records for part, records in by_part.items() if records}

    @cached_property
    def source_names(self) -> set[str]:
        """The dictionaries that give the rows a text, a headword or a frequency."""
        names = {row.entry.source for row in self.rows}
        for key in {row.line.idiom_id for row in self.rows}:
            entries = self.excerpt.catalogue.idioms[key].entries
            names.update(entry.source for entry in entries if entry.frequency is not None)
        return names

    @property
    def sources(self) -> list[Source]:
        return [source for source in self.excerpt.dataset.read(SOURCES) if source.name in self.source_names]

    def write(self, folder: Path) -> None:
        write_records(self.records, folder / "data/translations.jsonl")
        for part, records in self.splits.items():
            write_records(records, folder / f"data/{part}.jsonl")
        write_file(folder / "README.md", self._card())

    def _snapshots(self) -> list[dict[str, object]]:
        idioms, hosts = defaultdict(set), defaultdict(set)
        for row in self.rows:
            if isinstance(result := row.record, Result):
                idioms[result.engine, result.snapshot].add(row.line.idiom_id)
                hosts[result.engine, result.snapshot].add(result.host)
        return [
            {"snapshot": each, "idioms": len(idioms[key]), "hosts": sorted(hosts[key] - {""})}
            for each in snapshots_by_age(self.excerpt.dataset)
            if (key := (each.engine, each.name)) in idioms
        ]

    def _open_doubts(self) -> int:
        shown = {(row.record.idiom, row.record.id.source) for row in self.rows}
        doubts = [each for each in self.excerpt.dataset.read(DOUBTS) if (each.idiom, each.source) in shown]
        return len({doubt.id for each in self.excerpt.catalogues for doubt in each.open_doubts(doubts)})

    def _card(self) -> str:
        dataset, lines = self.excerpt.dataset, [row.line for row in self.rows]
        translated = [line for line in lines if line.role]
        languages = sorted({line.language for line in lines})
        targets = list(dict.fromkeys(line.target for line in translated or lines))
        licence = "-".join(re.findall(r"[a-z0-9.]+", dataset.settings.licence.lower()))
        environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
        environment.filters.update(md=markdown_text, number="{:,}".format)
        template = files(__package__).joinpath("card.md.j2").read_text(encoding="utf-8")
        return environment.from_string(template).render(
            title=dataset.title,
            settings=dataset.settings,
            licence=licence,
            is_hub_licence=_HUB_LICENCES.fullmatch(licence),
            codes=dict.fromkeys([*languages, *(each.partition("-")[0] for each in targets)]),
            languages=[LANGUAGES[code] for code in languages],
            targets=[target_name(target) for target in targets],
            columns={name: "int64" if name == "frequency" else "string" for name in self.records[0]},
            rows=len(lines),
            roles=Counter(line.role for line in lines),
            translations=len(translated),
            idioms=len({line.idiom_id for line in translated}),
            rows_by_source=Counter(line.source for line in lines),
            splits={
                part: (len(records), len({each["idiom_id"] for each in records}))
                for part, records in self.splits.items()
            },
            sources=self.sources,
            snapshots=self._snapshots(),
            doubts=self._open_doubts(),
            limits=self.limits,
            rules=self.excerpt.rules,
            signature=signature(self.excerpt.catalogue, self.excerpt.rules),
        )


def write(excerpt: Excerpt, path: Path) -> None:
    card = path / "README.md"
    if path.is_file() or path.resolve() == excerpt.dataset.folder.resolve():
        raise InputError(f"{path} cannot hold a release. Name a new folder.")
    if card.exists() and _TAG.encode() not in card.read_bytes():
        raise InputError(f"{card} is not a card that idiomkit wrote, and would be lost. Name a new folder.")
    HubFolder(excerpt).write(path)
