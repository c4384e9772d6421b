"""Translation strategies as data: the paper's, and those in a dataset's own strategies.toml."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path
from string import Formatter

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from idiomkit._lists import as_list
from idiomkit.chat.request import digest
from idiomkit.dataset.llm_records import PARETO
from idiomkit.dataset.records import PETCI_ENGINES
from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import InputError, UsageError
from idiomkit.llm.prompts.fixed import GENRES

OWN_FILE = "strategies.toml"
_SENTENCE_FIELDS = ("language", "target", "sentence", "idiom", "genre", "examples")
_INITIALS = dict(zip(("zsc", "ac", "fs", "fsc"), PARETO, strict=True))
_TAKEN = ("all", "pareto", *PETCI_ENGINES, *_INITIALS)


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    prompt: str
    prepare: str = ""  # an earlier turn, whose reply is no translation
    after: str = ""  # the strategy whose dialogue this continues
    outputs: int = Field(1, ge=1, le=20)
    first_line: bool = False
    run: int = Field(0, ge=0, le=999)
    goal: str = ""


@dataclass(frozen=True)
class Strategy:
    name: str
    prompt: str
    prepare: str
    after: "Strategy | None"
    outputs: int
    first_line: bool
    run: int
    goal: str
    recipe: str  # a digest of a dataset's own strategy, by which a later edit is noticed

    @cached_property
    def fields(self) -> frozenset[str]:
        """The placeholders of the whole dialogue."""
        return frozenset(_placeholders("".join(self.prompts)))

    @property
    def prompts(self) -> tuple[str, ...]:
        """The templates of the whole dialogue."""
        earlier = self.after.prompts if self.after else ()
        return (*earlier, self.prepare, self.prompt)

    @property
    def few_shot(self) -> bool:
        return "examples" in self.fields

    @property
    def genres(self) -> tuple[str, ...]:
        return GENRES if "genre" in self.fields else ("",)


def _placeholders(template: str) -> Iterator[str]:
    for _, name, form, conversion in Formatter().parse(template):
        if name is not None:
            yield name + (f"!{conversion}" if conversion else "") + (f":{form}" if form else "")


def _read(text: str, known: dict[str, Strategy], *, own: bool) -> dict[str, Strategy]:
    """`known` with the strategies of a file added. Raises ValueError with the cause."""
    strategies = dict(known)
    for name, table in tomllib.loads(text).items():
        if name in strategies or name in _TAKEN or not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name):
            raise ValueError(f"[{name}] needs a new name, of lower-case letters, digits and hyphens")
        try:
            entry = _Entry.model_validate(table)
        except ValidationError as error:
            raise ValueError(f"[{name}]: {describe_invalid(error)}") from None
        if entry.after and entry.after not in strategies:
            raise ValueError(f'[{name}] comes after "{entry.after}", which is not defined above it')
        recipe = digest(table)[:8] if own else ""
        after = strategies.get(entry.after)
        strategy = Strategy(name, **entry.model_dump(exclude={"after"}), after=after, recipe=recipe)
        if own and (strategy.fields - set(_SENTENCE_FIELDS) or "sentence" not in strategy.fields):
            raise ValueError(
                f"[{name}] must use {{sentence}}, and may use only "
                + ", ".join(f"{{{field}}}" for field in _SENTENCE_FIELDS)
            )
        strategies[name] = strategy
    return strategies


def _built_in(name: str) -> dict[str, Strategy]:
    return _read(files(__package__).joinpath(name).read_text(encoding="utf-8"), {}, own=False)


def paragraph_strategies() -> dict[str, Strategy]:
    return _built_in("paragraph_strategies.toml")


def sentence_strategies(folder: Path) -> dict[str, Strategy]:
    """The paper's 14 strategies, then those of the dataset in `folder`."""
    strategies, path = _built_in("strategies.toml"), folder / OWN_FILE
    if not path.exists():
        return strategies
    try:
        return _read(path.read_text(encoding="utf-8-sig"), strategies, own=True)
    except ValueError as error:
        raise InputError(f"{path}: {error}. Mend it; docs/llm.md describes the file.") from None


def choose_strategies(known: dict[str, Strategy], names: Sequence[str]) -> list[Strategy]:
    """The strategies in a list such as "pareto,baseline" or "Zero-Shot Creatively", in their own order."""
    groups = {"all": tuple(known), "pareto": PARETO} | {short: (name,) for short, name in _INITIALS.items()}
    chosen: set[str] = set()
    for given in ",".join(as_list(names)).strip(", ").split(","):
        name = re.sub(r"[\s_]+", "-", given.strip().lower())
        if not known.keys() >= (meant := set(groups.get(name, [name]))):
            raise UsageError(f'No strategy is named "{given.strip()}". Choose from: all, {", ".join(known)}.')
        chosen |= meant
    return [strategy for name, strategy in known.items() if name in chosen]
