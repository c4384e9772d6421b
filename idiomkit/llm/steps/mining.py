"""Mining Chinese idioms from a model. Nothing mined joins the dataset's idioms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal, NamedTuple

from idiomkit._keywords import keywords_of
from idiomkit._lists import as_list
from idiomkit.chat.question import Outcome, Question
from idiomkit.chat.request import digest
from idiomkit.dataset.catalogue import Idiom
from idiomkit.dataset.llm_records import MinedList, Verdict
from idiomkit.dataset.llm_store import LlmStore, plausible_idiom
from idiomkit.dataset.loading import load_catalogue
from idiomkit.dataset.spellings import Spellings
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import InputError, UsageError
from idiomkit.llm.prompts.fixed import PROMPTS, cjk_filler, filler, numbered, user
from idiomkit.llm.replies import parsing
from idiomkit.llm.session import ModelJob, Session, check_counts, run_session

MINING = "zh:"  # where the rejections of mining are filed


class Mined(NamedTuple):
    """Real means that the dataset lists the form, plausible that only a model says it is an idiom."""

    form: str
    status: Literal["real", "plausible", "rejected", "unchecked"]
    explanation: str = ""


@cache
def syllables() -> tuple[str, ...]:
    """Every toneless syllable that is some character's main reading, without interjections such as "hm"."""
    from pypinyin.contrib.tone_convert import to_normal
    from pypinyin.pinyin_dict import pinyin_dict

    main_readings = {readings.split(",")[0] for readings in pinyin_dict.values()}
    plain = {to_normal(reading, v_to_u=True) for reading in main_readings}
    return tuple(sorted(syllable for syllable in plain if set(syllable) & set("aeiouü")))


def choose_initials(names: str) -> list[str]:
    if names == "all":
        return list(syllables())
    chosen = dict.fromkeys(names.lower().replace("v", "ü").replace(",", " ").split())
    if unknown := [name for name in chosen or [names] if name not in syllables()]:
        raise UsageError(
            f'"{unknown[0]}" is not a pinyin syllable. Give them without tones, such as "an,bai".'
        )
    return list(chosen)


def mined_idioms(dataset: Dataset) -> list[Mined]:
    """Each distinct mined form. It is plausible only if no model that was asked denies it."""
    store, spellings = LlmStore(dataset), _known(dataset)
    verdicts: dict[str, list[Verdict]] = {}
    for verdict in store.verdicts:
        verdicts.setdefault(verdict.form, []).append(verdict)

    def classify(form: str) -> Mined:
        if spellings.find("zh", form):
            return Mined(form, "real")
        if not (given := verdicts.get(form)):
            return Mined(form, "unchecked")
        explanation = next((verdict.explanation for verdict in given if verdict.explanation), "")
        is_accepted = all(verdict.accepted for verdict in given)
        return Mined(form, "plausible" if is_accepted else "rejected", explanation)

    return [classify(form) for form in sorted({form for row in store.mined for form in row.forms})]


def plausible_idioms(
    dataset: Dataset, names: Sequence[str] = (), sample: int | None = None, seed: int = 0
) -> list[Idiom]:
    """The plausible idioms, narrowed to those named and to a seeded sample."""
    forms = [row.form for row in mined_idioms(dataset) if row.status == "plausible"]
    if not forms:
        raise InputError("There are no plausible idioms. Run `idiomkit llm mine` first.")
    if others := [name for name in names if name not in forms]:
        raise InputError(f'"{others[0]}" is not a plausible idiom. `idiomkit llm mined` lists them.')
    return [plausible_idiom(form) for form in _sample(set(names or forms), sample, seed)]


@dataclass(kw_only=True)
class MiningJob(ModelJob):
    initials: Sequence[str] = "all"
    runs: int = 5
    check: int = 10_000
    explain: int = 0
    seed: int = 0


@keywords_of(MiningJob)
def mine_idioms(dataset: Dataset, job: MiningJob) -> Outcome:
    """List idioms by initial, check a sample of those that the dataset lacks, and explain some it accepts."""
    check_counts(1, runs=job.runs)
    check_counts(0, check=job.check, explain=job.explain)
    chosen = choose_initials(",".join(as_list(job.initials)))
    lists = [(initial, run) for initial in chosen for run in range(job.runs)]
    return run_session(dataset, job, lambda session: _mine(session, lists, job))


def _known(dataset: Dataset) -> Spellings:
    return load_catalogue(dataset, language="zh", machine=False).spellings


def _sample(forms: Iterable[str], size: int | None, seed: int) -> list[str]:
    return sorted(forms, key=lambda form: digest(seed, form))[:size]


async def _mine(session: Session, lists: Sequence[tuple[str, int]], job: MiningJob) -> None:
    store, model = session.store, session.settings.model

    def listing(item: tuple[str, int]) -> MinedList | None:
        return store.mined.get("zh", (*item, model))

    def verdict(form: str) -> Verdict | None:
        return store.verdicts.get("zh", (form, model))

    def is_explained(given: Verdict) -> bool:
        return bool((verdict(given.form) or given).explanation)

    for step, prompt in (("lists", "mine"), ("checks", "verify"), ("explanations", "explain")):
        session.admit(step, PROMPTS[prompt])
    await session.each_undone("Lists", lists, listing, lambda item: _list(session, *item))
    spellings = _known(store.dataset)
    listed = {form for row in filter(None, map(listing, lists)) for form in row.forms}
    sample = _sample((form for form in listed if not spellings.find("zh", form)), job.check, job.seed)
    await session.each_undone("Checks", sample, verdict, partial(_check, session))
    accepted = [given for given in map(verdict, sample) if given and given.accepted]
    await session.each_undone(
        "Explanations", accepted[: job.explain], is_explained, partial(_explain, session)
    )


async def _list(session: Session, initial: str, run: int) -> None:
    def stand_in() -> str:
        start = int(digest(initial, run)[:6], 16)
        return numbered([cjk_filler(4, start + place) for place in range(150)])

    prompt, read = user(PROMPTS["mine"], pinyin=initial), parsing.mined_idioms
    question = Question("lists", prompt, 3000, read, stand_in, run=run, topic=MINING, about=(initial,))
    if answer := await session.ask(question):
        mined = MinedList(initial, run, session.settings.model, tuple(answer.value))
        session.outcome.added["lists"] += session.store.mined.put(mined)


async def _check(session: Session, form: str) -> None:
    prompt = user(PROMPTS["verify"], idiom=form)
    question = Question("checks", prompt, 100, parsing.verdict, lambda: "Yes", topic=MINING, about=(form,))
    if answer := await session.ask(question):
        verdict = Verdict(form, session.settings.model, answer.value)
        session.outcome.added["checks"] += session.store.verdicts.put(verdict)


async def _explain(session: Session, verdict: Verdict) -> None:
    form = verdict.form
    prompt, stand_in = user(PROMPTS["explain"], idiom=form), partial(filler, 800, form)
    question = Question("explanations", prompt, 1000, parsing.prose, stand_in, topic=MINING, about=(form,))
    if answer := await session.ask(question):
        explained = replace(verdict, explanation=answer.value)
        session.outcome.added["explanations"] += session.store.verdicts.put(explained)
