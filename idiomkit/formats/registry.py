"""The formats by name, each as "module:function" so that listing them loads none."""

from pkgutil import resolve_name
from typing import Any

from idiomkit.errors import UsageError

# (SourceFile) -> Listing, for dictionaries and flashcards
READERS = {
    "petci-raw": "dictionaries.petci:read",
    "petci-filtered": "dictionaries.petci:read",
    "cedict": "dictionaries.cedict:read",
    "edict": "dictionaries.edict:read",
    "jieba": "dictionaries.word_lists:read_jieba",
    "rime": "dictionaries.word_lists:read_rime",
    "kaikki": "dictionaries.kaikki:read",
    "anki": "study.anki:read",
    "pleco": "study.pleco:read",
    "yomitan": "study.yomitan:read",
}

# (SourceFile) -> list[Grid], for the formats that hold plain tables
TABLES = {
    "csv": "tables.delimited:grids",
    "tsv": "tables.delimited:grids",
    "list": "tables.delimited:grids",
    "thuocl": "tables.delimited:grids",
    "xlsx": "tables.xlsx:grids",
    "json": "tables.jsonl:grids",
    "jsonl": "tables.jsonl:grids",
    "yaml": "tables.documents:yaml_grids",
    "toml": "tables.documents:toml_grids",
    "html": "tables.html:grids",
    "markdown": "tables.markdown:grids",
}

# (SourceFile) -> ContextFile, for files of translated sentences
IMPORTERS = {"contexts": "sentences.contexts:read", "gpt4": "sentences.gpt4:read"}

SUGGESTIONS = "suggestions"  # as a report saves them; `curation` makes doubts of them

# For all those: keys that the first JSON record of such a file has
IMPORTER_KEYS = {
    SUGGESTIONS: {"suggestions", "consent"},
    "contexts": {"idiom", "sentence", "strategy", "translation"},
    "gpt4": {"idiom", "sentence", "translations"},
}

# (Excerpt, Path) -> None
EXPORTERS = {
    "petci-raw": "dictionaries.petci:write_raw",
    "petci-filtered": "dictionaries.petci:write_filtered",
    "csv": "tables.delimited:write_csv",
    "tsv": "tables.delimited:write_tsv",
    "xlsx": "tables.xlsx:write",
    "jsonl": "tables.jsonl:write",
    "tmx": "exchange.tmx:write",
    "tbx": "exchange.tbx:write",
    "anki": "study.anki:write",
    "pleco": "study.pleco:write",
    "yomitan": "study.yomitan:write",
    "huggingface": "exchange.huggingface:write",
    "contexts": "sentences.contexts:write",
    "paragraphs": "sentences.paragraphs:write",
}

SENTENCE_FORMATS = ("contexts", "paragraphs")
UNCREDITED_FORMATS = ("csv", "tsv", "xlsx", "jsonl", "petci-raw", "petci-filtered")
# The owner's working copies, which are whole. Every other format is written from the public view.
WORKING_FORMATS = (*UNCREDITED_FORMATS, *SENTENCE_FORMATS)
ROLES = ("gold", "human", "machine")  # what an export can be narrowed to

ALIASES = {
    "hf": "huggingface",
    "txt": "list",
    "cc-cedict": "cedict",
    "cc-canto": "cedict",
    "md": "markdown",
    "apkg": "anki",
}


def with_aliases(table: dict[str, str]) -> list[str]:
    return [*table, *(alias for alias, name in ALIASES.items() if name in table)]


def format_named(name: str) -> str:
    return ALIASES.get(name.lower(), name.lower())


def load(table: dict[str, str], name: str) -> Any:
    if (target := table.get(name)) is None:
        raise UsageError(f'There is no format "{name}". Choose from: {", ".join(table)}.')
    return resolve_name(f"{__package__}.{target}")
