"""A folder for the Hugging Face Hub: the translations, and a card that says where they came from."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from idiomkit._markdown import markdown_text
from idiomkit._plural import counted
from idiomkit.dataset.contributors import consents
from idiomkit.dataset.corpus_records import TEST_SETS
from idiomkit.dataset.corrections import Corrections
from idiomkit.dataset.decisions import read_corrections, snapshots_by_age
from idiomkit.dataset.hosts import STAND_IN
from idiomkit.dataset.public import PublicDataset
from idiomkit.dataset.records import CONTRIBUTED, DOUBTS, SOURCES, Result, Source
from idiomkit.dataset.storage.files import write_file
from idiomkit.errors import InputError
from idiomkit.formats.excerpt import Excerpt
from idiomkit.formats.exchange.hub_contexts import ContextFigures
from idiomkit.formats.exchange.licences import find_licence, refuse_contradiction, refuse_unconsented
from idiomkit.formats.split_file import PARTS
from idiomkit.formats.table_rows import TableRow
from idiomkit.formats.tables.jsonl import write_records
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import target_name

_OUR_CARDS_TAG = "- idiomkit"  # in the card's front matter, which is how we know a README as ours


def _quoted(text: str) -> str:
    """A string of YAML, which takes no surrogate pairs and no control characters."""
    quoted = json.dumps(text, ensure_ascii=False)
    return "".join(char if char.isprintable() else f"\\U{ord(char):08x}" for char in quoted)


def _licence_link(name: str) -> str:
    if licence := find_licence(name):
        return f"[{markdown_text(name)}]({licence.address})"
    return markdown_text(name) or "none recorded"


@cache
def templates(package: str, folder: str) -> Environment:
    """For Markdown and YAML."""
    environment = Environment(
        loader=PackageLoader(package, folder),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(md=markdown_text, number="{:,}".format, quoted=_quoted, linked=_licence_link)
    return environment


def _without_blanks(rows: Sequence[TableRow]) -> Iterator[TableRow]:
    """An idiom that has no translation at all keeps one row."""
    shown = {row.line.idiom_id for row in rows if row.line.role}
    for row in rows:
        if row.line.role or row.line.idiom_id not in shown:
            shown.add(row.line.idiom_id)
            yield row


@dataclass
class HubFolder:
    excerpt: Excerpt
    part_of: Mapping[str, str] = field(default_factory=dict)  # each idiom's split, if there are splits
    limits: list[str] = field(default_factory=list)  # sentences for the card, beside those that it finds
    contexts: ContextFigures = field(default_factory=ContextFigures)  # a release has them

    @property
    def dataset(self) -> PublicDataset:
        assert isinstance(self.excerpt.dataset, PublicDataset)
        return self.excerpt.dataset

    @cached_property
    def rows(self) -> list[TableRow]:
        if rows := list(_without_blanks(list(self.excerpt.table()))):
            return rows
        narrowed = self.excerpt.narrowed
        raise InputError(f"The dataset has no idioms to release{narrowed}. Import or add some first.")

    @cached_property
    def records(self) -> list[dict[str, object]]:
        if self.part_of:
            return [vars(row.line) | {"split": self.part_of[row.line.idiom_id]} for row in self.rows]
        return [vars(row.line) for row in self.rows]

    @cached_property
    def splits(self) -> dict[str, list[dict[str, object]]]:
        """The records of each split that has any. `datasets` refuses an empty one."""
        by_part = {part: [each for each in self.records if each.get("split") == part] for part in PARTS}
        return {part: records for part, records in by_part.items() if records}

    @property
    def idioms_by_split(self) -> Counter[str]:
        return Counter({part: len({each["idiom_id"] for each in own}) for part, own in self.splits.items()})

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
        return [source for source in self.dataset.read(SOURCES) if source.name in self.source_names]

    @cached_property
    def corpora(self) -> list[str]:
        """Those that the translations in context may quote."""
        if self.contexts.counts["sentence"].keys() <= self.dataset.own_sentences:
            return []
        return sorted({line.corpus for line in self.dataset.read(TEST_SETS)}) or ["a corpus"]

    @property
    def licences(self) -> list[str]:
        """All that apply, as they were typed. An empty one stands for rows whose terms are not recorded."""
        own = self.dataset.settings.licence
        names = [source.licence or own for source in self.sources]
        if own or CONTRIBUTED in self.source_names:
            names.insert(0, own)
        if self.corpora:
            names.append("")
        return list({find_licence(name) or name: name for name in names}.values())

    def foreign_results(self) -> list[str]:
        """A phrase for each stand-in, such as "40 results of deepl came from 127.0.0.1:8000"."""
        counts: Counter[tuple[str, str]] = Counter()
        for result in {row.record for row in self.rows if isinstance(row.record, Result)}:
            engine = result.engine.removesuffix(STAND_IN)
            if host := self.dataset.stand_ins.snapshots.get((engine, result.snapshot)):
                counts[engine, host] += 1
        hosts = self.dataset.foreign_hosts()
        for shown, lines in self.contexts.models.items():
            name = shown.removesuffix(STAND_IN)
            if name != shown or (name in hosts and self.dataset.asked.other_hosts):
                counts[name, hosts.get(name) or "another server"] += lines
        by_name = sorted(counts.items())
        return [f"{counted(count, 'result')} of {name} came from {host}" for (name, host), count in by_name]

    def write(self, folder: Path) -> None:
        """Refuses a stand-in's results unless they were asked for, and a licence that a source forbids."""
        foreign = self.foreign_results()
        if foreign and not self.dataset.asked.other_hosts:
            raise InputError(
                f"{foreign[0]}, which is not its own host. Leave them out with --snapshot, --source or "
                "--role; or add --other-hosts, and the card will say where they came from."
            )
        refuse_contradiction(self.dataset.settings.licence, self.sources)
        given = [each for each in consents(self.dataset.whole) if each.source in ("", *self.source_names)]
        refuse_unconsented(self.dataset.settings.licence, given)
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
            for each in snapshots_by_age(self.dataset)
            if (key := (each.engine, each.name)) in idioms
        ]

    def _open_doubts(self) -> int:
        shown = {(row.record.idiom, row.record.id.source) for row in self.rows}
        doubts = [each for each in self.dataset.whole.read(DOUBTS) if (each.idiom, each.source) in shown]
        corrections = Corrections(read_corrections(self.dataset.whole))
        catalogues = (replace(each, corrections=corrections) for each in self.excerpt.catalogues)
        return len({doubt.id for each in catalogues for doubt in each.open_doubts(doubts)})

    def _card(self) -> str:
        dataset, lines = self.excerpt.dataset, [row.line for row in self.rows]
        translated = [line for line in lines if line.role]
        languages = sorted({line.language for line in lines})
        targets = list(dict.fromkeys(line.target for line in translated or lines))
        hub_ids = [licence.hub if licence else "other" for licence in map(find_licence, self.licences)]
        words = re.findall(r"[a-z0-9.]+", self.licences[0].lower()) if len(self.licences) == 1 else []
        template = templates(__package__, ".").get_template("card.md.j2")
        return template.render(
            title=dataset.title,
            settings=dataset.settings,
            hub_licences=list(dict.fromkeys(hub_ids)) or ["other"],
            licence_name="-".join(words) or "per-source",
            codes=dict.fromkeys([*languages, *(each.partition("-")[0] for each in targets)]),
            languages=[LANGUAGES[code] for code in languages],
            targets=[target_name(target) for target in targets],
            columns={name: "int64" if name == "frequency" else "string" for name in self.records[0]},
            rows=len(lines),
            roles=Counter(line.role for line in lines),
            translations=len(translated),
            idioms=len({line.idiom_id for line in translated}),
            rows_by_source=Counter(line.source for line in lines),
            splits={part: (len(self.splits[part]), count) for part, count in self.idioms_by_split.items()},
            sources=self.sources,
            snapshots=self._snapshots(),
            doubts=self._open_doubts(),
            limits=self.limits,
            foreign=self.foreign_results(),
            contexts=self.contexts,
            context_splits=[part for part in PARTS if part in self.contexts.counts["split"]],
            corpora=self.corpora,
            rules=self.excerpt.filters.rules,
            signature=self.excerpt.signature,
        )


def write(excerpt: Excerpt, path: Path) -> None:
    card = path / "README.md"
    if path.is_file() or path.resolve() == excerpt.dataset.folder.resolve():
        raise InputError(f"{path} cannot hold a release. Name a new folder.")
    if card.exists() and _OUR_CARDS_TAG.encode() not in card.read_bytes():
        raise InputError(f"{card} is not a card that idiomkit wrote, and would be lost. Name a new folder.")
    HubFolder(excerpt).write(path)
