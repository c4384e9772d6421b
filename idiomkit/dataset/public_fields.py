"""What may be published. A kind of record or a field that is not listed here is private."""

from dataclasses import MISSING, fields
from functools import cache
from typing import NamedTuple

from idiomkit.dataset import corpus_records as corpora
from idiomkit.dataset import decision_records as decisions
from idiomkit.dataset import evaluation_records as evaluation
from idiomkit.dataset import llm_records as llm
from idiomkit.dataset import records


class Disclosure(NamedTuple):
    """What the owner has asked to publish, beside what is public anyway."""

    notes: bool = False  # of entries
    reasons: bool = False  # for decisions
    corpus_text: bool = False  # sentences of corpora, and all translations of them
    other_hosts: bool = False  # a stand-in's results keep the name of the engine or model, with their host
    addresses: bool = True  # of those hosts


_DECISION = "decision part order date doubt overrules upgraded"
_EDIT = f"{_DECISION} entry field found text ids new_ids target unread"

_PUBLIC: dict[type, str] = {
    records.Source: "name date method title licence order citation",
    records.Entry: "idiom source form translations key reading frequency date target spellings literal "
    "examples citation tags see_also",
    records.Example: "text translation",
    records.SourcePage: "source key",
    records.Snapshot: "engine name date method refresh finished sentences idioms target order source",
    records.Result: "idiom engine snapshot query translations method date entry target model",
    decisions.Correction: _DECISION,
    decisions.Edit: _EDIT,
    decisions.Respelling: f"{_EDIT} into whole joins alias",
    decisions.NewEntry: f"{_DECISION} added after",
    decisions.Join: f"{_DECISION} entry host form host_form",
    decisions.Merge: f"{_DECISION} idiom form into",
    decisions.SourceRemoval: f"{_DECISION} ends",
    decisions.Withdrawal: f"{_DECISION} engine snapshot held",
    decisions.Undone: "decision part",
    corpora.Corpus: "name sentences with_idiom exact searched languages unit written_in",
    corpora.Count: "corpus idiom sentences",
    evaluation.Drawn: "id seed",
    evaluation.Labelled: "id label",
    llm.Sentence: "idiom text model date",
    llm.Translation: "idiom sentence text origins target date ratings span metrics",
    llm.Origin: "strategy model genre position recipe",
    llm.Rating: "judge faithfulness creativity",
    llm.Span: "text model exact",
    llm.Rejection: "idiom step subject model reason attempt",
    llm.Paragraph: "idiom sentence genre text model date",
    llm.ParagraphTranslation: "idiom sentence genre strategy text model target date",
}
_CORPUS_TEXT: dict[type, str] = {
    corpora.Usage: "idiom line sentence start end translation",
    corpora.HeldLine: "idiom corpus line sentence reference language",
    evaluation.Output: "system sentence translation target",
}


@cache
def public_fields(kind: type, asked: Disclosure) -> frozenset[str]:
    """Empty for a kind of record that is private as a whole."""
    names = set(_PUBLIC.get(kind, "").split())
    if asked.corpus_text:
        names.update(_CORPUS_TEXT.get(kind, "").split())
    if asked.notes and kind is records.Entry:
        names.add("note")
    if asked.reasons and names and issubclass(kind, decisions.Correction):
        names.add("reason")
    return frozenset(names)


@cache
def blank_fields(kind: type, asked: Disclosure) -> dict[str, object]:
    """Each private field, with the value that it is published as: its default, or else an empty text."""
    blanks: dict[str, object] = {}
    for field in fields(kind):
        if field.name in public_fields(kind, asked):
            continue
        if field.default_factory is not MISSING:
            blanks[field.name] = field.default_factory()
        else:
            blanks[field.name] = "" if field.default is MISSING else field.default
    return blanks
