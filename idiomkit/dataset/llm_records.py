"""The records that the LLM stage adds to the dataset text. Each names the model that made it."""

from dataclasses import dataclass, field
from statistics import fmean
from typing import Annotated

from pydantic import Field

from idiomkit.dataset.storage.table import Record, Table

ENGLISH = "English"
PLAUSIBLE = "zh-plausible"  # stands as the language of mined idioms that no source of the dataset lists
ASPECTS = ("faithfulness", "creativity")
PARETO = ("zero-shot-creatively", "analogy-creative", "few-shot", "few-shot-creatively")
NO_IDIOM = "idiom missing"  # two reasons for a rejection, which the noise tables count
NOT_A_SPAN = "span not in translation"

Runs = tuple[Annotated[int | float, Field(ge=1, le=5)] | None, ...]


@dataclass(frozen=True, slots=True)
class Sentence(Record):
    """A sentence that uses an idiom."""

    idiom: str
    text: str
    model: str
    date: str = ""


@dataclass(frozen=True, slots=True)
class Origin(Record):
    """One way in which a translation came about. For an engine, both names are the engine's."""

    strategy: str
    model: str
    genre: str = ""
    position: int = 0  # in a reply that lists several
    recipe: str = ""  # a digest of the prompts, for a strategy of the dataset's own

    @property
    def is_engine(self) -> bool:
        return self.strategy == self.model

    @property
    def order(self) -> tuple[int, str, str, str, int]:
        rank = PARETO.index(self.strategy) if self.strategy in PARETO else len(PARETO) + self.is_engine
        return rank, self.strategy, self.model, self.genre, self.position


@dataclass(frozen=True, slots=True)
class Rating(Record):
    """One judge's scores, a run each. A run without a usable reply is null, or absent from the end."""

    judge: str
    faithfulness: Runs = ()
    creativity: Runs = ()

    def mean(self, aspect: str) -> float | None:
        scores = [score for score in getattr(self, aspect) if score is not None]
        return fmean(scores) if scores else None


@dataclass(frozen=True, slots=True)
class Span(Record):
    """The words of a translation that render the idiom."""

    text: str
    model: str
    exact: bool = True  # false where the model changed case or punctuation


@dataclass(frozen=True, slots=True)
class Translation(Record):
    """One wording of a sentence, however many strategies arrived at it. The newest rating is last."""

    idiom: str
    sentence: str
    text: str
    origins: Annotated[tuple[Origin, ...], Field(min_length=1)]
    target: str = ENGLISH
    date: str = ""
    ratings: tuple[Rating, ...] = ()
    span: Span | None = None
    metrics: dict[str, float] = field(default_factory=dict)  # outside scores, such as CometKiwi

    def rating(self, judge: str) -> Rating | None:
        return next((rating for rating in self.ratings if rating.judge == judge), None)

    def around_span(self) -> tuple[str, str, str]:
        """The text before, in and after the span, preferring a place where the span starts a word."""
        if not self.span or self.span.text not in self.text:
            return self.text, "", ""
        start = self.text.index(self.span.text)
        if self.text[start - 1 : start].isalpha():
            start = self.text.find(f" {self.span.text}") + 1 or start
        return self.text[:start], self.span.text, self.text[start + len(self.span.text) :]

    def merit(self, judge: str = "") -> float:
        """For ranking: twice faithfulness plus creativity, since a vivid mistranslation helps nobody.

        It takes the scores of `judge`, else the newest, and is 0 without any.
        """
        rating = self.rating(judge) or (self.ratings[-1] if self.ratings else Rating(""))
        faithfulness = rating.mean("faithfulness") or 0
        creativity = rating.mean("creativity") or 0
        return 2 * faithfulness + creativity


@dataclass(frozen=True, slots=True)
class Draw(Record):
    """A sentence's few-shot examples, each a source and its translation, as first drawn."""

    idiom: str
    sentence: str
    examples: tuple[tuple[str, str], ...]
    target: str = ENGLISH


@dataclass(frozen=True, slots=True)
class Rejection(Record):
    """A reply, or one sentence of a reply, that did not become data. Its words stay in the journal."""

    idiom: str  # only a language and a colon when the request was about no idiom
    step: str
    subject: str  # a digest of what was asked
    model: str
    reason: str
    attempt: int | None = None  # absent for a sentence dropped from a usable list
    reply: str = ""  # the journal's key


@dataclass(frozen=True, slots=True)
class Paragraph(Record):
    """A paragraph written round a sentence. It holds the idiom, though not always the whole sentence."""

    idiom: str
    sentence: str
    genre: str
    text: str
    model: str
    date: str = ""


@dataclass(frozen=True, slots=True)
class ParagraphTranslation(Record):
    idiom: str
    sentence: str
    genre: str
    strategy: str
    text: str
    model: str
    target: str = ENGLISH
    date: str = ""


@dataclass(frozen=True, slots=True)
class Instructions(Record):
    """The steps that a model wrote for itself to follow (Auto-CoT)."""

    language: str
    goal: str
    text: str
    model: str


@dataclass(frozen=True, slots=True)
class MinedList(Record):
    """What a model listed as Chinese idioms that begin with a syllable."""

    initial: str
    run: int
    model: str
    forms: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Verdict(Record):
    """Whether a model takes a mined form for an idiom."""

    form: str
    model: str
    accepted: bool
    explanation: str = ""


@dataclass(frozen=True, slots=True)
class Setup(Record):
    """How a model was asked for one kind of result. The server, parameters and prompt are digests."""

    model: str
    work: str  # a step, such as "translations: baseline", or the id of a snapshot
    server: str
    params: str
    prompt: str
    stand_in: bool = False  # the model is a vendor's, and the server was not


SENTENCES = Table(Sentence, "{language}/llm/sentences.jsonl")
TRANSLATIONS = Table(Translation, "{language}/llm/translations/{part}.jsonl")
DRAWS = Table(Draw, "{language}/llm/draws/{part}.jsonl")
REJECTIONS = Table(Rejection, "{language}/llm/rejections.jsonl")
PARAGRAPHS = Table(Paragraph, "{language}/llm/paragraphs.jsonl")
PARAGRAPH_TRANSLATIONS = Table(ParagraphTranslation, "{language}/llm/paragraph-translations.jsonl")
INSTRUCTIONS = Table(Instructions, "{language}/llm/instructions.jsonl")
MINED_LISTS = Table(MinedList, "{language}/llm/mined.jsonl")
VERDICTS = Table(Verdict, "{language}/llm/verdicts.jsonl")
SETUPS = Table(Setup, "llm-setups/{name}.jsonl")


def stands_apart(idiom: str) -> bool:
    """True for an id that needs no entry: a plausible idiom's, or that of a request about no idiom."""
    return idiom.startswith(f"{PLAUSIBLE}:") or idiom.endswith(":")
