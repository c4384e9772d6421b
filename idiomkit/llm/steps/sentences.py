"""Step 1: sentences that hold an idiom."""

from collections.abc import Sequence

from idiomkit.chat import unusable
from idiomkit.chat.question import Question
from idiomkit.chat.request import digest
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import PLAUSIBLE, Rejection, Sentence
from idiomkit.dataset.llm_store import DOUBT_SOURCE, LlmStore, holds_idiom
from idiomkit.dataset.records import Doubt, today
from idiomkit.languages.script import fold
from idiomkit.llm.prompts.fixed import PROMPTS, cjk_filler, language_name, numbered, user
from idiomkit.llm.replies import parsing
from idiomkit.llm.session import Session

STEP = "sentences"
PAPERS_COUNT = 10


def usable_sentences(store: LlmStore, idiom: Idiom, count: int | None = None) -> list[str]:
    """The first stored sentences that hold the idiom. An import, or a corrected headword, leaves others."""
    return [row.text for row in store.sentences.of(idiom.id) if holds_idiom(row.text, idiom)][:count]


async def write_sentences(session: Session, idioms: Sequence[Idiom], count: int) -> None:
    """Give each idiom `count` sentences, or as many as one reply yields.

    The paper's ten are asked for even when fewer are kept, so raising `count` up to ten costs nothing.
    """
    store, asked = session.store, max(count, PAPERS_COUNT)

    def has_enough(idiom: Idiom) -> bool:
        held = len(usable_sentences(store, idiom))
        dropped = sum(row.attempt is None for row in store.rejections.of(idiom.id))
        is_reply_used_up = len(store.sentences.of(idiom.id)) + dropped >= asked
        return held > 0 and (held >= count or is_reply_used_up)

    session.admit(STEP, PROMPTS["sentences"])
    await session.each_undone(
        "Sentences", idioms, has_enough, lambda idiom: _write(session, idiom, count, asked)
    )


async def _write(session: Session, idiom: Idiom, count: int, asked: int) -> None:
    store, model = session.store, session.settings.model

    def read(reply: str) -> list[str]:
        texts = parsing.sentences(reply, asked, PROMPTS["sentences"])
        if not any(_uses(text, idiom) for text in texts):
            raise unusable.BadReply(unusable.NO_IDIOM)
        return texts

    def stand_in() -> str:
        return numbered([idiom.form + cjk_filler(22, place) for place in range(asked)])

    prompt = user(PROMPTS["sentences"], count=asked, language=language_name(idiom.id), idiom=idiom.form)
    question = Question(
        STEP, prompt, 100 * asked, read, stand_in, model=model, topic=idiom.id, about=(idiom.form, asked)
    )
    answer, held = await session.ask(question), set(usable_sentences(store, idiom))
    if answer is None:
        if question.subject in session.outcome.given_up and not held and idiom.language != PLAUSIBLE:
            reason = f"{model} wrote no usable sentences; the idiom may be rare or mistyped"
            store.doubts.put(Doubt(idiom.id, DOUBT_SOURCE, "other", idiom.form, reason, 0.2))
        return
    if doubt := store.doubts.get(idiom.id, idiom.form):
        store.doubts.remove(doubt)
    for place, text in enumerate(answer.value):
        if len(held) >= count:
            break
        if text in answer.value[:place] or not _uses(text, idiom):
            reason = unusable.REPEAT if _uses(text, idiom) else unusable.NO_IDIOM
            subject = digest(text, place)[:16]
            session.reject(Rejection(idiom.id, STEP, subject, model, reason, reply=answer.key))
        elif text not in held:
            held.add(text)
            sentence = Sentence(idiom.id, text, model, today())
            session.outcome.added["sentences"] += store.sentences.put(sentence)


def _uses(text: str, idiom: Idiom) -> bool:
    return holds_idiom(text, idiom) and fold(text) != fold(idiom.form)
