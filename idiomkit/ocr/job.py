"""`read_scans`: from scanned dictionary pages to entries and doubts in a dataset."""

import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from idiomkit._choices import one_of
from idiomkit._keywords import keywords_of
from idiomkit._lists import Paths, as_list
from idiomkit._progress import Progress, no_progress
from idiomkit.dataset.loading import engine_names
from idiomkit.dataset.names import slug
from idiomkit.dataset.records import CONTRIBUTED, PAGES
from idiomkit.dataset.storage.files import refuse_own
from idiomkit.dataset.storage.folder import Dataset
from idiomkit.errors import UsageError
from idiomkit.languages import chosen_language
from idiomkit.ocr.entries.entry import Parsed
from idiomkit.ocr.overrides import Overrides, Sending
from idiomkit.ocr.pages.scans import ScanPage, list_pages, page_numbers, passed_over
from idiomkit.ocr.run import parsing, storing
from idiomkit.ocr.run.book import BookRun, ReaderName
from idiomkit.ocr.run.pictures import preview as draw_pages
from idiomkit.ocr.run.pictures import restore_pictures
from idiomkit.ocr.summary import ScanSummary
from idiomkit.ocr.teaching.lessons import typed_entries
from idiomkit.ocr.workers import Failure, Workload

if TYPE_CHECKING:
    from idiomkit.chat.question import Watcher
    from idiomkit.chat.settings import LlmSettings

__all__ = ["Overrides", "ScanOptions", "ScanSummary", "read_scans"]

PAGE_SECONDS = 300.0


@dataclass
class ScanOptions:
    """Which pages to read, and how. `read_scans` says what each means."""

    paths: Paths
    _: KW_ONLY
    source: str | None = None
    language: str | None = None
    reader: ReaderName | None = None
    pages: str | None = None
    overrides: Overrides | None = None
    teach: str | os.PathLike[str] | None = None
    take: int | None = None
    forget: bool = False
    preview: str | os.PathLike[str] | None = None
    again: bool = False
    pictures: bool = False
    jobs: int | None = None
    timeout: float = PAGE_SECONDS
    progress: Progress = no_progress
    llm: "LlmSettings | None" = None
    send: Sending = "auto"
    dry_run: bool = False
    watcher: "Watcher | None" = None

    def __post_init__(self) -> None:
        self.language = chosen_language(self.language)
        if self.reader:
            self.reader = one_of(get_args(ReaderName), self.reader, "reader")
        self.send = one_of(get_args(Sending), self.send, "send")

    @property
    def reads_anew(self) -> bool:
        return bool(self.again or self.preview or self.teach or self.take)

    def refuse_conflicts(self) -> None:
        if (self.reader == "llm") != bool(self.llm) or (self.dry_run and not self.llm):
            raise UsageError("--reader llm and --model go together, and --dry-run estimates only their cost.")
        if self.send != "auto" and not self.llm:
            raise UsageError("--send is only for --reader llm. Leave it out.")
        if self.pictures and (self.llm or self.forget or self.reads_anew):
            raise UsageError("--pictures changes no text. Leave out the options that read the pages anew.")
        if self.preview:
            refuse_own(Path(self.preview))


@keywords_of(ScanOptions)
def read_scans(dataset: Dataset, options: ScanOptions) -> ScanSummary:
    """Read the pages of one book into a dictionary source, named after the file or folder by default.

    `pages` is a range such as "3,7-12". The language, the reader and the overrides are those of the source's
    earlier runs unless given. `teach` is a list of a few entries, typed as they should come out; it is kept
    with the source, and `forget` drops it and the overrides. With `preview`, the pages are drawn into that
    folder and the dataset text stays as it is. A page that fails or is refused is listed in the summary, and
    the others are kept; its `raise_for_failure` raises what the command would end with. With `pictures`, the
    missing pictures of pages that were read before are made again, and no text changes.

    A reading that is probably wrong is not stored. The summary then has the `objection` and some `offers`, of
    which `take` names one by its number from 1.

    The reader "llm" asks the model of `llm`, and with `dry_run` only estimates that. It is sent a page's
    recognised text where that is legible and else its picture, unless `send` says which.
    """
    options.refuse_conflicts()
    files = [Path(path) for path in as_list(options.paths)]
    book = chosen = list_pages(files)
    if options.pages:
        chosen = [book[number - 1] for number in page_numbers(options.pages, len(book))]
    summary = ScanSummary(_source_name(dataset, options.source, files, book), len(chosen))
    summary.failures = [Failure(page.place, page.fault) for page in chosen if page.fault]
    summary.passed_over = passed_over(files)
    if len(summary.failures) == len(chosen):
        return summary

    with dataset.lock(), ExitStack() as stack:
        run = BookRun(dataset, book, summary, options.language, options.reader, stack)
        scans = {page.scan for page in chosen}
        chosen = [page for page in run.book if page.scan in scans]
        workload = Workload(options.jobs, options.timeout, options.progress)
        if options.pictures:
            restore_pictures(run, chosen, workload)
        else:
            _read_entries(run, chosen, workload, options)
    return summary


def _read_entries(run: BookRun, chosen: Sequence[ScanPage], workload: Workload, options: ScanOptions) -> None:
    typed = typed_entries(options.teach, run.language) if options.teach else []
    numbers = _recognise(run, chosen, workload, options)
    found: Iterable[Parsed]
    if options.llm:
        from idiomkit.ocr.run.by_model import ModelReading

        reading = ModelReading(run, numbers)
        reading.ask(options.llm, typed, options.send, dry_run=options.dry_run, watcher=options.watcher)
        if options.dry_run:
            return
        found = reading.entries(may_object=not options.take)
    else:
        parsing.teach(run, typed, numbers)
        found = parsing.parse(run, numbers, take=options.take, may_object=True)
    if options.preview:
        draw_pages(run, found, numbers, Path(options.preview))
    else:
        storing.keep(run, found, numbers)


def _recognise(
    run: BookRun, chosen: Sequence[ScanPage], workload: Workload, options: ScanOptions
) -> list[int]:
    """Read the text of those pages that need it. Gives the numbers of the pages to make entries of."""
    overrides = options.overrides or Overrides()
    rules_changed = run.set_overrides(overrides, forget=options.forget, afresh=bool(options.teach))
    settled = set()
    if not (options.reads_anew or rules_changed):
        settled = run.settled_pages(by_model=run.reader == "llm" and not options.llm)
    run.summary.held = sum(page.key in settled for page in chosen)
    wanted = [page for page in chosen if page.key not in settled and not page.fault]
    is_again = options.again and not options.dry_run
    is_ready = run.cache.has_picture if options.llm else run.cache.has
    run.read([page for page in wanted if is_again or not is_ready(page)], workload)
    run.find_rescanned()
    scans = {page.scan for page in wanted}
    if not options.preview and run.reader != "llm":
        held = run.held - settled  # so that an entry cut off by a page range is completed
        scans |= {page.scan for page in run.book if page.key in held}
    return [number for number, page in enumerate(run.book) if page.scan in scans and run.cache.has(page)]


def _source_name(dataset: Dataset, given: str | None, paths: Sequence[Path], book: Sequence[ScanPage]) -> str:
    """The one given, or that of the files. A book whose files were renamed is still its source."""
    if len(paths) == 1:
        name = paths[0].resolve().name if paths[0].is_dir() else paths[0].stem
    else:
        name = Path(os.path.commonpath([path.resolve() for path in paths])).name
    scans = {page.scan for page in book}
    holding = [page.source for page in dataset.read(PAGES) if (page.scan or page.key) in scans]
    if holding and slug(name) not in holding:
        name = holding[0]
    if (name := slug(given or name)) in map(slug, (*engine_names(dataset), CONTRIBUTED)):
        raise UsageError(f'"{name}" cannot name a dictionary. Choose another name with --source.')
    return name
