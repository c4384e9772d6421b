"""Step 3: faithfulness and creativity, several runs each, once for each wording of a sentence."""

from collections.abc import Awaitable, Iterator, Sequence
from dataclasses import replace

from idiomkit.chat.question import Question
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import ASPECTS, Rating, Runs, Translation
from idiomkit.llm.prompts.fixed import PROMPTS, user
from idiomkit.llm.replies.scores import read_score
from idiomkit.llm.session import Session

PAPERS_RUNS = 5


def _open_runs(rating: Rating, aspect: str, runs: int) -> list[int]:
    """Those of the first runs that have no score. An imported mean stands for all of its runs."""
    scores = getattr(rating, aspect)
    holds_means = any(isinstance(score, float) for score in rating.faithfulness + rating.creativity)
    if scores and holds_means:
        return []
    return [run for run in range(runs) if run >= len(scores) or scores[run] is None]


def _with_score(scores: Runs, run: int, score: int) -> Runs:
    gap = (None,) * (run - len(scores))
    return (*scores[:run], *gap, score, *scores[run + 1 :])


def _rating(translation: Translation, judge: str) -> Rating:
    return translation.rating(judge) or Rating(judge)


async def judge(session: Session, translations: Sequence[tuple[Idiom, Translation]], runs: int) -> None:
    """Scores that are stored stay, also where they are of more runs."""

    def tasks(item: tuple[Idiom, Translation]) -> Iterator[Awaitable[None]]:
        rating = _rating(session.store.current(item[1]), session.settings.judge_model)
        for aspect in ASPECTS:
            for run in _open_runs(rating, aspect, runs):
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
        runs = {name: getattr(rating, name) for name in ASPECTS}
        runs[aspect] = _with_score(runs[aspect], run, answer.value)
        rating = Rating(model, **runs)
        others = (other for other in current.ratings if other.judge != model)
        session.store.translations.put(replace(current, ratings=(*others, rating)))
        session.outcome.added["scores"] += 1
