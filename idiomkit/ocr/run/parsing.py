"""Making entries of a book's recognised pages, as its lessons teach and by the reading that wins."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from idiomkit.dataset.records import Lesson, TypedEntry
from idiomkit.errors import InputError, UsageError
from idiomkit.ocr.choosing.choice import ChosenReading, sample_of
from idiomkit.ocr.choosing.taught import Examples
from idiomkit.ocr.choosing.verdict import offer_of
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.readers.lines import Page
from idiomkit.ocr.run.book import BookRun
from idiomkit.ocr.teaching.lessons import AS_TYPED, likenesses, numbered, pages_showing
from idiomkit.ocr.workers import Failure


def teach(run: BookRun, typed: Sequence[TypedEntry], numbers: Sequence[int]) -> None:
    """Make a lesson of each page that shows a typed entry. The lessons of other volumes stay."""
    if not (typed and numbers):
        return
    showing = pages_showing(typed, run.pages(numbers))
    if not showing:
        raise InputError(
            "None of the taught entries is on these pages. Type entries that they show, as printed."
        )
    own_pages = {page.key for page in run.book}
    run.lessons = [lesson for lesson in run.lessons if lesson.page not in own_pages]
    for number, page in run.pages(showing):
        scan, boxes = run.book[number], page.model_dump(mode="json", exclude_defaults=True)
        run.lessons.append(Lesson(run.summary.source, scan.key, scan.place, tuple(showing[number]), boxes))
    run.summary.taught = dict.fromkeys((entry.form for entry in typed), False)


def _choose(run: BookRun, numbers: Sequence[int]) -> ChosenReading:
    """A checked page outranks what was typed for it."""
    by_page = {lesson.page: lesson for lesson in [*run.lessons, *run.stored.lessons(run.dataset)]}
    lessons = numbered(by_page.values(), run.book)
    checked = {number for number, lesson in lessons.items() if lesson.page in run.stored.checks}
    typed = {number: lesson.entries for number, lesson in lessons.items()}
    run.summary.examples = sum(len(typed[number]) for number in typed.keys() - checked)
    run.summary.checked = len(checked)

    sample = dict(run.pages(sample_of(numbers)))
    sample |= {number: Page.model_validate(lesson.boxes) for number, lesson in lessons.items()}
    return ChosenReading(
        sorted(sample.items()), run.language, run.overrides, Examples(typed, checked), run.taken
    )


def parse(
    run: BookRun, numbers: Sequence[int], *, take: int | None = None, may_object: bool = False
) -> Iterator[Parsed]:
    """What starts on the pages that are not refused. `take` is the number of one of the offered readings.

    With `may_object`, the summary says if the reading is probably wrong, and offers the best ones.
    """
    if not numbers:
        return iter(())
    if take:
        run.taken = None
    choice = _choose(run, numbers)
    if take:
        offered = choice.best_readings()
        if not 0 < take <= len(offered):
            raise UsageError(f"There is no reading {take}. Leave out --take to see those that there are.")
        run.taken = offered[take - 1].candidate
        choice = _choose(run, numbers)
    summary = run.summary
    summary.parser, summary.conventions, summary.agreement = choice.name, choice.conventions, choice.agreement
    if may_object and choice.objection and (offered := choice.best_readings()):
        summary.objection = choice.objection
        summary.offers = [offer_of(each.name, each.entries, each.agreement) for each in offered]
    return _accepted(run, choice, choice.parse(numbers, run.pages))


def _accepted(run: BookRun, choice: ChosenReading, found: Iterable[Parsed]) -> Iterator[Parsed]:
    lessons = numbered(run.lessons, run.book)
    for number, group in groupby(found, lambda parsed: parsed.page):
        page, scan = list(group), run.book[number]
        if scan.key not in run.frozen and (reason := choice.refusal(page, vouched=scan.key in run.held)):
            run.summary.failures.append(Failure(scan.place, reason, refused=True))
            continue
        if lesson := lessons.get(number):
            for entry, likeness in zip(lesson.entries, likenesses(lesson.entries, page), strict=True):
                run.summary.taught[entry.form] = likeness >= AS_TYPED
        yield from page
