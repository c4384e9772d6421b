"""The paper's fixed prompts, read from prompts.toml."""

import hashlib
import tomllib
from importlib.resources import files

from idiomkit.chat.request import Messages, said
from idiomkit.dataset.names import language_of
from idiomkit.languages import LANGUAGES

_DATA = tomllib.loads(files(__package__).joinpath("prompts.toml").read_text(encoding="utf-8"))
GENRES: tuple[str, ...] = tuple(_DATA["genres"])
PROMPTS: dict[str, str] = _DATA["prompts"]


def language_name(idiom_id: str) -> str:
    """The language as a prompt names it. Plausible idioms are called Chinese, as in the paper."""
    return LANGUAGES[language_of(idiom_id).partition("-")[0]]


def user(template: str, **fields: object) -> Messages:
    return said(template.format(**fields))


def filler(characters: int, *seed: object) -> str:
    """Stand-in text for an estimate. It differs with `seed`, as real translations do."""
    return "x" + hashlib.shake_128(repr(seed).encode()).hexdigest(characters // 2)


def cjk_filler(characters: int, start: int = 0) -> str:
    return "".join(chr(ord("一") + (start + step) % 20_000) for step in range(characters))


def numbered(items: list[str]) -> str:
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, 1))
