"""The corrections of formats 1 to 3, which were one kind of record, as today's kinds.

Those of formats 1 and 2 name texts by their words, and no idiom to move to. Both are worked out from the
entries as read and those older corrections alone, so that no later decision changes what they did.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from idiomkit.dataset import decision_records as kinds
from idiomkit.dataset.decision_records import DECISIONS, UNDONE, Correction, Edit, Respelling, Undone
from idiomkit.dataset.decisions import overlap
from idiomkit.dataset.names import digest, idiom_id, language_of
from idiomkit.dataset.ranking import stored_entries
from idiomkit.dataset.records import DOUBTS, RESULTS, SOURCES, Entry, EntryId, EntryOrResult, Region
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.table import Table
from idiomkit.dataset.storage.transaction import Transaction
from idiomkit.dataset.texts import TEXT_FIELDS, Text, corrected, new_texts, replacement_ids, texts_as_read
from idiomkit.languages.targets import DEFAULT_TARGET


@dataclass(frozen=True)
class FormerCorrection(Correction):
    idiom: str
    source: str
    field: Any  # a text's, or "entry", "idiom", "source", "other" or "page"
    found: tuple[str, ...]
    text: tuple[str, ...]
    entry: int | str | None = None  # format 1 has None, for each entry of the idiom in the source
    target: str = DEFAULT_TARGET
    unread: bool = False
    ids: tuple[str, ...] = ()  # this and all that follow are format 3's
    new_ids: tuple[str, ...] = ()
    into: str = ""
    whole: bool = False
    added: Entry | None = None
    after: EntryId | None = None
    regions: tuple[Region, ...] = ()
    covers: tuple[str, ...] = ()
    sheet: str = ""

    @property
    def has_ids(self) -> bool:
        return bool(self.ids or self.new_ids)

    def made(self, kind: type[Any], **values: object) -> Any:
        """A correction of that kind, with these values and the other fields that the two share."""
        shared = {each.name: getattr(self, each.name) for each in fields(kind) if hasattr(self, each.name)}
        return kind(**shared | values | {"upgraded": True})


_FORMER = Table(FormerCorrection, "corrections/{decision}.jsonl", DECISIONS.order, named_after="decision")


def take_corrections(text: Transaction) -> list[FormerCorrection]:
    """In the order made. Format 1 kept them in one file, and each line was a decision."""
    found = []
    if (path := text.data / "corrections.jsonl").exists():
        numbers = (number for number, _ in _FORMER.scan(path))
        for line, each in zip(numbers, _FORMER.read(path), strict=True):
            decision = digest(repr((line, each.idiom, each.found)))
            found.append(replace(each, order=line, part=1, decision=decision))
        text.write_bytes(path, ())
    for path in text.files(_FORMER):
        found += [replace(each, part=part) for part, each in enumerate(text.read_file(_FORMER, path), 1)]
    text.delete(_FORMER)
    return list(_FORMER.arrange(dict.fromkeys(found)))


def _edits(former: FormerCorrection, record: EntryOrResult, texts: Sequence[Text]) -> Iterator[Edit]:
    """A correction without ids as it would be made today, for each place where it applies."""
    field, new = former.field, former.text
    own = [text for text in texts if text.field == field]
    if not any(former.found) and (field == "translation" or not own) and new:
        new_ids = tuple(text.id for text in new_texts(record, field, new, texts))
        yield former.made(Edit, entry=record.id, found=(), new_ids=new_ids)
        return
    runs = (own[start : start + len(former.found)] for start in range(len(own)))
    matches = [run for run in runs if run and tuple(text.value for text in run) == former.found]
    if field == "example":
        new = new or ("",)
    else:
        matches = matches[-1:]
    for old in matches:
        ids, new_ids = tuple(text.id for text in old), replacement_ids(record, texts, old, new)
        yield former.made(Edit, entry=record.id, text=new, ids=ids, new_ids=new_ids)


def _is_about(former: FormerCorrection, record: EntryOrResult) -> bool:
    same_entry = former.source == record.id.source and former.entry in (None, record.id.key)
    return same_entry and (former.field == "headword" or former.target == record.target)


class _Older:
    """What the text corrections of formats 1 and 2 did."""

    def __init__(self, text: Transaction, entries: list[Entry], formers: Sequence[FormerCorrection]) -> None:
        corrections = [each for each in formers if each.field in TEXT_FIELDS and not each.has_ids]
        since = (each for each in formers if each.field == "headword" and each.has_ids)
        self._decided_since = {(each.idiom, each.source, each.entry) for each in since}
        self.edits: dict[str, list[Edit]] = defaultdict(list)  # by the name of the former correction
        self.homes: dict[str, str] = {}  # the ids of idioms that were respelt as a whole, and where to
        self._forms: dict[Entry, str] = {}  # each entry that stands, and its headword
        self._gone: dict[EntryId, list[Text]] = defaultdict(list)
        if not corrections:
            return
        by_idiom: dict[str, list[FormerCorrection]] = defaultdict(list)
        for each in corrections:
            by_idiom[each.idiom].append(each)
        undone = set(text.read(UNDONE))
        records: list[EntryOrResult] = [*entries, *text.read(RESULTS, by_idiom)]
        for record in records:
            own = [each for each in by_idiom.get(record.idiom, ()) if _is_about(each, record)]
            texts = texts_as_read(record)
            for former in own:
                for edit in list(_edits(former, record, texts)):
                    if edit not in self.edits[former.name]:
                        self.edits[former.name].append(edit)
                    if Undone(former.decision, former.part) not in undone:
                        texts = _applied(texts, edit)
            forms = [each.value for each in texts if each.field == "headword"]
            if forms and isinstance(record, Entry):
                self._forms[record] = forms[0]
        self._move(corrections)

    def without_text(self, former: FormerCorrection, entry: EntryId) -> list[Correction]:
        """One whose text is gone, as with a source that was removed, gets the ids that it had."""
        blank = Entry(entry.idiom, entry.source, "", key=entry.key, target=former.target)
        texts = self._gone[entry]
        if not any(_edits(former, blank, texts)):
            texts[:] = new_texts(blank, former.field, former.found, ())
        edits = list(_edits(former, blank, texts))
        for edit in edits:
            texts[:] = _applied(texts, edit)
        return [*edits]

    def _move(self, corrections: Sequence[FormerCorrection]) -> None:
        """An idiom whose entries are all respelt keeps its id, or joins the idiom that has the new spelling.

        In format 1, one respelt entry is enough for that, and takes the others along. Any other moves alone.
        """
        changed = {read: form for read, form in self._forms.items() if form != read.form}
        if not changed:
            return
        staying = {read.idiom for read in self._forms if read not in changed}
        in_format_1 = {(each.idiom, each.source) for each in corrections if each.entry is None}
        respelt = {read.idiom: changed[read] for read in reversed(changed) if read.idiom not in staying}
        respelt |= {read.idiom: changed[read] for read in changed if (read.idiom, read.source) in in_format_1}

        spellings = Spellings(read.idiom for read in self._forms)
        for read in self._forms:
            if read not in changed and read.idiom not in respelt:
                spellings.learn(read.idiom, read.form)
        for idiom in dict.fromkeys(read.idiom for read in changed if read.idiom in respelt):
            self.homes[idiom] = spellings.find(language_of(idiom), respelt[idiom]) or idiom
            spellings.learn(self.homes[idiom], respelt[idiom])

        by_id = {read.id: read for read in changed}
        for former in (each for each in corrections if each.field == "headword"):
            edits = self.edits[former.name]
            for place, edit in enumerate(list(edits)):
                if edit.entry not in by_id or edit.text in ((), edit.found):
                    continue
                read = by_id[edit.entry]
                whole = changed[read] == respelt.get(read.idiom)
                language = language_of(read.idiom)
                into = self.homes[read.idiom] if whole else spellings.id_for(language, changed[read])
                edits[place] = Respelling(**vars(edit), into=into, whole=whole)
                if whole and edit.text == (changed[read],):
                    edits += self._taken_along(edits[place], changed)

    def _taken_along(self, respelling: Edit, changed: dict[Entry, str]) -> Iterator[Edit]:
        """The other entries of an idiom that format 1 respelt. They get the spelling if it is the idiom's."""
        idiom = respelling.entry.idiom
        for read in [each for each in self._forms if each.idiom == idiom and each not in changed]:
            ids = tuple(text.id for text in texts_as_read(read) if text.field == "headword")
            found = (self._forms.pop(read),)
            is_respelt = self.homes[idiom] == idiom and read.id not in self._decided_since
            new = respelling.text if is_respelt else found
            yield replace(respelling, entry=read.id, found=found, text=new, ids=ids, new_ids=ids)


def _applied(texts: list[Text], edit: Edit) -> list[Text]:
    after = corrected(texts, edit)
    return texts if after is None else after


def _kinds(former: FormerCorrection, older: _Older, text: Transaction) -> list[Correction]:
    entry = EntryId(former.idiom, former.source, "" if former.entry is None else former.entry)
    found = "".join(former.found)
    match former.field:
        case "entry":
            return [former.made(kinds.NewEntry)]
        case "idiom" if former.into:
            return [former.made(kinds.Merge, form=found)]
        case "idiom":  # it followed its idioms wherever they were respelt to
            guest, host = (older.homes.get(each, each) for each in (former.idiom, *former.text))
            return [former.made(kinds.Merge, idiom=guest, form=found, into=host)]
        case "source":
            return [former.made(kinds.SourceRemoval)]
        case "page":
            return [former.made(kinds.PageCheck, page=former.entry, place=found)]
        case "other":
            pages = (each.page for each in text.read(DOUBTS, source=former.source) if each.id == former.doubt)
            return [former.made(kinds.Dismissal, text=found, page=next(pages, ""))]
    if former.has_ids:
        return [former.made(Respelling if former.into else Edit, entry=entry)]
    return [*older.edits[former.name]] or older.without_text(former, entry)


def _ended(
    removal: kinds.SourceRemoval, formers: Sequence[FormerCorrection], sources: set[str]
) -> Iterator[str]:
    """A source's updates ended with it. Other decisions stay where they act on a later one of its name."""
    for each in formers:
        is_earlier = each.source == removal.source and each.order < removal.order and each.field != "source"
        if is_earlier and (each.sheet or each.source not in sources):
            yield each.name


def convert(text: Transaction, formers: Sequence[FormerCorrection]) -> None:
    entries = stored_entries(text)
    older = _Older(text, entries, formers)
    sources = {source.name for source in text.read(SOURCES)}
    used = {entry.idiom for entry in entries}.union(older.homes.values())
    used.update(key for each in formers for key in (each.idiom, each.into))
    used.update(edit.into for edits in older.edits.values() for edit in edits if isinstance(edit, Respelling))
    earlier: dict[str, list[Correction]] = defaultdict(list)  # by idiom
    converted: list[Correction] = []
    for former in formers:
        for each in _kinds(former, older, text):
            if isinstance(each, kinds.SourceRemoval):
                each = replace(each, ends=tuple(_ended(each, formers, sources)))
            if isinstance(each, Respelling) and each.into == each.entry.idiom:
                alias = idiom_id(language_of(each.into), each.text[0])
                each = replace(each, alias="" if alias in used else alias)
            if former.entry is None:  # format 1 did not note what a person could see
                seen = {old.decision for old in earlier[former.idiom] if overlap(old, each)}
                each = replace(each, overrules=tuple(sorted(seen)))
            earlier[former.idiom].append(each)
            converted.append(each)
    for decision, parts in groupby(converted, attrgetter("decision")):
        text.write(DECISIONS, parts, decision=decision)
