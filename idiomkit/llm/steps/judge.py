"""Step 3: faithfulness and creativity, five runs each, once for each wording of a sentence."""

from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import replace

from idiomkit.chat.question import Question
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import ASPECTS, Rating, Translation
from idiomkit.llm.prompts.fixed import PROMPTS, user
from idiomkit.llm.replies.scores import read_score
from idiomkit.llm.session import Session

RUNS = 5


def _rating(translation: Translation, judge: str) -> Rating:
    known = translation.rating(judge) or Rating(judge)
    return Rating(judge, known.faithfulness or (None,) * RUNS, known.creativity or (None,) * RUNS)


async def judge(session: Session, translations: Sequence[tuple[Idiom, Translation]]) -> None:
    def tasks(item: tuple[Idiom, Translation]) -> Iterator[Awaitable[None]]:
        rating = _rating(session.store.current(item[1]), session.settings.judge_model)
        for aspect in ASPECTS:
            for run, score in enumerate(getattr(rating, aspect)):
                if score is None:
                    yield _rate(session, *item, aspect, run)

    for aspect in ASPECTS:
        session.admit(f"scores: {aspect}", PROMPTS[aspect], session.settings.judge_model)
    await session.each("Scores", translations, tasks)


async def _rate(session: Session, idiom: Idiom, translation: Translation, aspect: str, run: int) -> None:
    model = session.settings.judge_model
    sentence, text = translation.sentence, translation.text
    prompt = user(PROMPTS[aspect], idiom=idiom.form, sentence=sentence, translation=text)
    question = Question(
        f"scores: {aspect}",
        prompt,
        100,
        read_score,
        lambda: "5",
        model=model,
        run=run,
        topic=idiom.id,
        about=(sentence, text),
    )
    if answer := await session.ask(question):
        current = session.store.current(translation)
        rating = _rating(current, model)
        runs = {name: list(getattr(rating, name)) for name in ASPECTS}
        runs[aspect][run] = answer.value
        rating = Rating(model, *map(tuple, runs.values()))
        others = (other for other in current.ratings if other.judge != model)
        session.store.translations.put(replace(current, ratings=(*others, rating)))
        session.outcome.added["scores"] += 1
