"""A folder for the Hugging Face Hub: the translations, and a card that says where they came from."""

from collections import Counter
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from idiomkit._markdown import markdown_text
from idiomkit.dataset.catalogue import snapshots_by_age
from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import SOURCES
from idiomkit.dataset.signature import signature
from idiomkit.dataset.storage.files import write_file
from idiomkit.errors import InputError
from idiomkit.formats.exporting import Release
from idiomkit.formats.table_rows import Line
from idiomkit.formats.tables.jsonl import write_lines
from idiomkit.languages.targets import target_name

_TAG = "- idiomkit"  # in the card's front matter, which is how we know a README as ours


def write(release: Release, path: Path) -> None:
    card = path / "README.md"
    if path.is_file() or path.resolve() == release.dataset.folder.resolve():
        raise InputError(f"{path} cannot hold a release. Name a new folder.")
    if card.exists() and _TAG.encode() not in card.read_bytes():
        raise InputError(f"{card} is not a card that idiomkit wrote, and would be lost. Name a new folder.")
    lines = list(release.lines())
    if not lines:
        raise InputError(f"The dataset has no idioms to release{release.narrowed}. Import or add some first.")
    translated = [line for line in lines if line.role]
    answered = {
        (line.source, line.snapshot, line.language, line.idiom) for line in lines if line.role == "machine"
    }
    used = Counter(each[:2] for each in answered)
    entries = {
        (line.source, line.language, line.idiom, line.entry): None for line in lines if line.role != "machine"
    }
    ids = {
        (language_of(entry.idiom), entry.form): release.catalogue.idiom_of(entry).id
        for entry in release.catalogue.entries
    }
    targets = list(dict.fromkeys(line.target for line in translated or lines))
    environment = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    environment.filters["md"] = markdown_text
    template = environment.from_string(files(__package__).joinpath("card.md.j2").read_text(encoding="utf-8"))
    text = template.render(
        title=release.dataset.title,
        languages=dict.fromkeys(
            [*sorted({line.language for line in lines}), *(each.partition("-")[0] for each in targets)]
        ),
        targets=[*map(target_name, targets)],
        fields={name: "int64" if name == "frequency" else "string" for name in Line._fields},
        idioms=len({ids.get(pair, pair) for pair in {(line.language, line.idiom) for line in translated}}),
        translations=len(translated),
        entries=Counter(each[0] for each in entries),
        sources={source.name: source for source in release.dataset.read(SOURCES)},
        snapshots=[(each, used[each.engine, each.name]) for each in snapshots_by_age(release.dataset)],
        rules=release.rules,
        signature=signature(release.catalogue, release.rules),
    )
    write_lines(lines, path / "data" / "translations.jsonl")
    write_file(card, text)
