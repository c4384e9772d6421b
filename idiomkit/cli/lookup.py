from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from idiomkit.cli._shared import TARGET, json_option, language_option, open_dataset, say, show, show_json

if TYPE_CHECKING:
    from idiomkit.dataset.search.lookup import FoundDetails, FoundIdiom, FoundTranslation


def _trail(translation: FoundTranslation) -> str:
    """Where a translation came from."""
    keys = ("source", "method", "model", "date", "place")
    parts = [str(translation.get(key, "")) for key in keys]
    if "evidence" in translation:
        absent = "" if translation["picture"] else " (the picture is absent; see `idiomkit evidence`)"
        parts.append(f"evidence {translation['evidence'][:12]}{absent}")
    if "corrected_from" in translation:
        parts.append(f'corrected from "{translation["corrected_from"]}"')
    return ", ".join(filter(None, parts))


def _named_details(entry: FoundDetails) -> list[tuple[str, str]]:
    details = [
        ("literal", entry.get("literal", "")),
        ("note", entry.get("note", "")),
        ("citation", entry.get("citation", "")),
        *(("example", " ".join(each.values()).strip()) for each in entry.get("examples", ())),
        ("tags", ", ".join(entry.get("tags", ()))),
        ("see also", ", ".join(entry.get("see_also", ()))),
    ]
    return [(name, text) for name, text in details if text]


def _lines(idiom: FoundIdiom) -> Iterator[str]:
    frequency = ""
    if idiom["frequency"] is not None:
        frequency = f"frequency {idiom['frequency']:,} in {idiom['frequency_source']}"
    also = (f"also {alias}" for alias in idiom["aliases"])
    yield "  ".join(filter(None, [idiom["idiom"], idiom["language"], idiom["reading"], frequency, *also]))
    for each in idiom["translations"]:
        if "history" in idiom and "snapshot" in each:
            continue
        target = "" if each["target"] == "en" else f"{each['target']}: "
        yield f"  {target}{each['text']}  [{_trail(each)}]"
    for entry in idiom["details"]:
        for name, text in _named_details(entry):
            yield f"  ({name}) {text}  [{entry['source']}]"
    for answer in idiom.get("history", ()):
        target = "" if answer["target"] == "en" else f" ({answer['target']})"
        route = ", ".join(filter(None, [answer["method"], answer["model"], answer["host"]]))
        texts = " | ".join(answer["translations"])
        yield f"  {answer['engine']}{target}, {answer['date']}: {texts}  [{route}]"


@click.command("lookup")
@click.argument("query", nargs=-1, required=True)
@click.option(
    "--limit", type=click.IntRange(1, 100_000), default=20, show_default=True, help="The most idioms to show."
)
@language_option
@click.option("--target", type=TARGET, help="Only translations into this language.")
@click.option("--history", is_flag=True, help="Give all of each engine's answers, by date.")
@json_option
def command(
    query: tuple[str, ...], limit: int, language: str | None, target: str | None, history: bool, as_json: bool
) -> None:
    """Find idioms by any script, a part, the reading or a translation."""
    from idiomkit.dataset.search.lookup import lookup

    found = lookup(
        open_dataset(), " ".join(query), language=language, limit=limit, target=target, history=history
    )
    if not found:
        say("Nothing matches. Try a shorter part, or add the idiom with `idiomkit add`.")
    if as_json:
        show_json(found)
        return
    for idiom in found:
        show("\n".join(_lines(idiom)))
    if len(found) == limit:
        say(f"These are the first {limit}; --limit shows more.")
