"""Step 6: the words of each translation that render the idiom."""

from collections.abc import Sequence
from dataclasses import replace

from idiomkit.chat import unusable
from idiomkit.chat.question import Question
from idiomkit.chat.translations import is_cjk_target
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import Span, Translation
from idiomkit.dataset.llm_store import holds_idiom
from idiomkit.llm.prompts.fixed import PROMPTS, language_name, user
from idiomkit.llm.replies import parsing
from idiomkit.llm.session import Session


async def find_spans(session: Session, translations: Sequence[tuple[Idiom, Translation]]) -> None:
    def stored_span(item: tuple[Idiom, Translation]) -> Span | None:
        return session.store.current(item[1]).span

    session.admit("spans", PROMPTS["span"])
    await session.each_undone("Spans", translations, stored_span, lambda item: _find(session, *item))


async def _find(session: Session, idiom: Idiom, translation: Translation) -> None:
    model, sentence, text = session.settings.model, translation.sentence, translation.text

    def read(reply: str) -> Span:
        words, exact = parsing.span(reply, text, sentence)
        is_the_idiom = len(words) <= len(idiom.form) + 2 and holds_idiom(words, idiom)
        if is_the_idiom and not is_cjk_target(translation.target):
            raise unusable.BadReply(unusable.UNTRANSLATED)
        return Span(words, model, exact)

    def stand_in() -> str:
        return " ".join(text.split("\n")[0].split()[:5])

    prompt = user(
        PROMPTS["span"],
        language=language_name(idiom.id),
        target=translation.target,
        sentence=sentence,
        translation=text,
        idiom=idiom.form,
    )
    question = Question("spans", prompt, 150, read, stand_in, topic=idiom.id, about=(sentence, text))
    if answer := await session.ask(question):
        session.store.translations.put(replace(session.store.current(translation), span=answer.value))
        session.outcome.added["spans"] += 1
