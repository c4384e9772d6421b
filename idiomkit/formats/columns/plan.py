"""How to read a table: what each of its columns gives."""

from collections import defaultdict
from dataclasses import dataclass, field

from idiomkit.formats.columns.content import Column
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import target_name

_PLURALS = {
    "frequency": "frequencies",
    "tags": "tags",
    "literal": "literal glosses",
    "example translation": "translations of examples",
}


@dataclass
class Plan:
    idiom: Column
    language: str
    kinds: dict[int, str]  # what the other columns' cells are, by index
    uses: dict[str, list[Column]] = field(default_factory=lambda: defaultdict(list))  # by what they give
    targets: dict[int, str] = field(default_factory=dict)  # by the index of a column of translations
    engines: dict[int, str] = field(default_factory=dict)  # the same, for machine output
    mixed: bool = False  # it has both Chinese and Japanese idioms
    glued: bool = False  # the idioms run on into their readings in kana

    def describe(self, columns: list[Column]) -> str:
        groups: dict[str, list[str]] = defaultdict(list)
        for column in self.uses["translation"]:
            by = f" by {self.engines[column.index]}" if column.index in self.engines else ""
            language = "" if self.uses["target"] else f"{target_name(self.targets[column.index])} "
            groups[f"{language}translations{by} from"].append(column.label)
        if not groups:
            groups["no translations"] = []
        read = {column.index for used in self.uses.values() for column in used} | {self.idiom.index}
        for use, used in self.uses.items():
            if use != "translation" and used:
                groups[f"{_PLURALS.get(use, f'{use}s')} from"] = [column.label for column in used]
        for column in columns:
            if column.index not in read and (column.cells or column.header):
                groups["not read:"].append(f"{column.label} ({self.kinds[column.index]})")
        parts = (f"{lead} {', '.join(labels)}".strip() for lead, labels in groups.items())
        languages = "Chinese and Japanese" if self.mixed else LANGUAGES[self.language]
        return "; ".join([f"{languages} idioms from {self.idiom.label}", *parts]) + "."
