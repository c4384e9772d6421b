"""What the corrections of formats 1 and 2 mean. They name texts by their words, and no idiom to move to.

They are given ids here as they are read, so that nothing else need know of them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from idiomkit.dataset.names import language_of
from idiomkit.dataset.records import Correction, Entry, EntryId, EntryOrResult
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.texts import Text, new_texts, replacement_ids


class Move(NamedTuple):
    """Where a respelling has put an entry."""

    into: str
    whole: bool  # the rest of its idiom went with it
    form: str = ""  # in format 1, the new spelling of the idiom, whose other entries keep their own


def with_ids(correction: Correction, record: EntryOrResult, texts: Sequence[Text]) -> Iterator[Correction]:
    """The correction as it would be made today, for each place where it applies."""
    field: Any = correction.field
    own, found = [text for text in texts if text.field == field], tuple(filter(None, correction.found))
    if not found and (field == "translation" or not own) and correction.text:
        added = new_texts(record, field, correction.text, texts)
        yield replace(correction, found=(), new_ids=tuple(text.id for text in added))
        return
    runs = (own[start : start + len(correction.found)] for start in range(len(own)))
    matches = [run for run in runs if run and tuple(text.value for text in run) == correction.found]
    new = correction.text
    if field == "example":
        new = new or ("",)
    else:
        matches = matches[-1:]
    for old in matches:
        new_ids = replacement_ids(record, texts, old, new)
        yield replace(correction, text=new, ids=tuple(text.id for text in old), new_ids=new_ids)


def older_moves(
    pairs: Sequence[tuple[Entry, Entry]], corrections: Sequence[Correction]
) -> dict[EntryId, Move]:
    """The moves that older headword corrections make, given each entry as read and as they leave it.

    An idiom whose entries are all respelt keeps its id, or joins the idiom that has the new spelling. In
    format 1, one respelt entry is enough for that. Any other entry moves alone.
    """
    changed = [entry for read, entry in pairs if entry.form != read.form]
    staying = {entry.idiom for read, entry in pairs if entry.form == read.form}
    in_format_1 = {(each.idiom, each.source) for each in corrections if each.entry is None}
    respelt = {entry.idiom: entry.form for entry in reversed(changed) if entry.idiom not in staying}
    respelt |= {entry.idiom: entry.form for entry in changed if (entry.idiom, entry.source) in in_format_1}

    spellings = Spellings(entry.idiom for _, entry in pairs)
    for read, entry in pairs:
        if entry.form == read.form and entry.idiom not in respelt:
            spellings.learn(entry.idiom, entry.form)
    whole: dict[str, Move] = {}
    for idiom in dict.fromkeys(entry.idiom for entry in changed if entry.idiom in respelt):
        if other := spellings.find(language_of(idiom), respelt[idiom]):
            whole[idiom] = Move(other, whole=True)
        else:
            whole[idiom] = Move(idiom, whole=True, form=respelt[idiom])
            spellings.learn(idiom, respelt[idiom])

    moves = {entry.id: whole[entry.idiom] for _, entry in pairs if entry.idiom in whole}
    for entry in changed:
        if entry.form != respelt.get(entry.idiom):
            moves[entry.id] = Move(spellings.id_for(language_of(entry.idiom), entry.form), whole=False)
    return moves
