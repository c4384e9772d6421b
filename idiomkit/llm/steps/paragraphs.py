"""The paragraph pipeline: a paragraph in each genre round an idiom's first sentence, translated ten ways."""

from collections.abc import Awaitable, Iterator, Sequence
from functools import partial

from idiomkit.chat import unusable
from idiomkit.chat.question import Question
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import Instructions, Paragraph, ParagraphTranslation
from idiomkit.dataset.llm_store import holds_idiom
from idiomkit.dataset.records import today
from idiomkit.llm.prompts.fixed import GENRES, PROMPTS, cjk_filler, filler, language_name, user
from idiomkit.llm.prompts.strategies import Strategy
from idiomkit.llm.replies import parsing
from idiomkit.llm.session import Session
from idiomkit.llm.steps.dialogue import Dialogue
from idiomkit.llm.steps.sentences import usable_sentences, write_sentences


async def run_paragraphs(session: Session, idioms: Sequence[Idiom], strategies: Sequence[Strategy]) -> None:
    store = session.store
    await write_sentences(session, idioms, 1)
    places = [
        (idiom, sentence, genre)
        for idiom in idioms
        for sentence in usable_sentences(store, idiom, 1)
        for genre in GENRES
    ]

    def written(place: tuple[Idiom, str, str]) -> Paragraph | None:
        return store.paragraphs.get(place[0].id, place[1:])

    def instructed(goal: tuple[str, str]) -> Instructions | None:
        return store.instructions.get(goal[0], (goal[1], session.settings.model))

    session.admit("paragraphs", PROMPTS["paragraph"])
    await session.each_undone("Paragraphs", places, written, lambda place: _write(session, *place))
    paragraphs = [(place[0], paragraph) for place in places if (paragraph := written(place))]
    goals = {(idiom.language, s.goal) for idiom, _ in paragraphs for s in strategies if s.goal}

    def translating(item: tuple[Idiom, Paragraph]) -> Iterator[Awaitable[None]]:
        for strategy in strategies:
            if not _stored(session, item[1], strategy):
                yield _translate(session, *item, strategy)

    if goals:
        session.admit("instructions", PROMPTS["instructions"])
    for strategy in strategies:
        session.admit(f"paragraph translations: {strategy.name}", strategy.prompts)
    await session.each_undone(
        "Instructions", sorted(goals), instructed, lambda goal: _instruct(session, *goal)
    )
    await session.each("Paragraph translations", paragraphs, translating)


async def _write(session: Session, idiom: Idiom, sentence: str, genre: str) -> None:
    def read(reply: str) -> str:
        text = parsing.paragraph(reply, sentence, PROMPTS["paragraph"])
        if not holds_idiom(text, idiom):
            raise unusable.BadReply(unusable.NO_IDIOM)
        return text

    def stand_in() -> str:
        return sentence + cjk_filler(200, GENRES.index(genre))

    prompt = user(PROMPTS["paragraph"], genre=genre, language=language_name(idiom.id), sentence=sentence)
    question = Question("paragraphs", prompt, 1500, read, stand_in, topic=idiom.id, about=(sentence, genre))
    if answer := await session.ask(question):
        paragraph = Paragraph(idiom.id, sentence, genre, answer.value, session.settings.model, today())
        session.outcome.added["paragraphs"] += session.store.paragraphs.put(paragraph)


async def _instruct(session: Session, language: str, goal: str) -> None:
    """Auto-CoT: the model writes the steps that its later prompts tell it to follow."""
    prompt = user(PROMPTS["instructions"], language=language_name(language), goal=goal)
    stand_in, topic = partial(filler, 2400, goal), f"{language}:"
    question = Question("instructions", prompt, 2000, parsing.prose, stand_in, topic=topic, about=(goal,))
    if answer := await session.ask(question):
        instructions = Instructions(language, goal, answer.value, session.settings.model)
        session.outcome.added["instructions"] += session.store.instructions.put(instructions)


def _stored(session: Session, paragraph: Paragraph, strategy: Strategy) -> list[str]:
    key = paragraph.sentence, paragraph.genre, session.settings.target, strategy.name, session.settings.model
    found = session.store.paragraph_translations.get(paragraph.idiom, key)
    return [found.text] if found else []


async def _translate(session: Session, idiom: Idiom, paragraph: Paragraph, strategy: Strategy) -> None:
    model, target = session.settings.model, session.settings.target
    instructions = session.store.instructions.get(idiom.language, (strategy.goal, model))
    if strategy.goal and not instructions:
        return
    dialogue = Dialogue(
        session,
        idiom,
        paragraph.text,
        lambda earlier: _stored(session, paragraph, earlier),
        instructions=instructions.text if instructions else "",
        is_paragraph=True,
    )
    if turn := await dialogue.follow(strategy):
        place = idiom.id, paragraph.sentence, paragraph.genre
        row = ParagraphTranslation(*place, strategy.name, turn.translations[0], model, target, today())
        session.outcome.added["paragraph translations"] += session.store.paragraph_translations.put(row)
