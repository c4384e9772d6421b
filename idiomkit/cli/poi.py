from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import click

from idiomkit.cli._measuring import refuse_given
from idiomkit.cli._shared import (
    gathered,
    json_option,
    language_option,
    open_dataset,
    progress_bar,
    say,
    show,
    show_json,
    target_option,
)
from idiomkit.languages import LANGUAGES

if TYPE_CHECKING:
    from idiomkit.stats.poi.options import CountOptions
    from idiomkit.stats.poi.results import ConcordanceLine, CorpusFigures, LanguageFigures


@click.command("poi")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--exact", is_flag=True, help="Match the stored spelling only, as `grep -F` would.")
@click.option("--column", metavar="N|NAME", help="The sentence's column, from 1. Default: the one in CJK.")
@click.option("--field", metavar="KEY", help="The sentence's field of JSON Lines, such as translation.zh.")
@click.option("--translation-column", metavar="N|NAME", help="The translation's column, for the concordance.")
@click.option("--translation-field", metavar="KEY", help="The translation's field, for the concordance.")
@click.option(
    "--aligned", multiple=True, metavar="FILE", help="The translations, line by line; one for each corpus."
)
@click.option("--encoding", metavar="NAME", help="Such as gb18030 or big5. Default: what the text shows.")
@click.option("--member", metavar="PATTERN", help="The files to read in a zip or tar, such as '*.zh'.")
@language_option
@click.option(
    "--unit",
    type=click.Choice(["line", "sentence", "subtitle"], case_sensitive=False),
    help="What to count as a sentence. Default: what the first lines show.",
)
@click.option(
    "--top", type=click.IntRange(min=0), default=20, show_default=True, help="Idioms to list; 0 for all."
)
@click.option("--idiom", metavar="IDIOM", help="Show every sentence of this one, with its rendering marked.")
@target_option
@click.option("--concordance", is_flag=True, help="Show sentences under each idiom.")
@click.option(
    "--examples", type=click.IntRange(min=0), default=3, show_default=True, help="Sentences to keep of each."
)
@click.option("--examples-in-git", is_flag=True, help="Keep those sentences in data/, to be committed.")
@click.option("--keep/--no-keep", default=True, help="Store the counts in the dataset (the default).")
@click.option("--test-set", metavar="NAME", help="Store every line with an idiom, for `evaluate --test-set`.")
@click.option("--scheduler", metavar="ADDRESS", help="Count on this Dask cluster.")
@json_option
@gathered("options", "idiomkit.stats.poi.options:CountOptions")
def command(options: CountOptions, top: int, concordance: bool, target: str, as_json: bool) -> None:
    """Count the sentences of corpora that hold an idiom of their own language.

    A CORPUS is text, subtitles, a table, TMX or JSON, perhaps as gz, bz2, xz, zstd, zip or tar.
    - is standard input.
    """
    from idiomkit.stats.poi.counting import count_in_corpora

    if options.idiom:
        refuse_given("with --idiom, which shows every sentence.", "examples")
    else:
        refuse_given("without --idiom.", "target")
    dataset = open_dataset()
    with progress_bar("Searching (MB)") as options.progress:
        result = count_in_corpora(dataset, options)
    if options.idiom:
        from idiomkit.relations.renderings import mark_renderings

        mark_renderings(dataset, result, target)
        concordance = True
    for note in (note for corpus in result["corpora"] for note in corpus["notes"]):
        say(f"Warning: {note}")
    if as_json:
        show_json(result)
        return
    for corpus in result["corpora"]:
        for line in _totals(corpus):
            show(line)
        usages: dict[str, list[ConcordanceLine]] = {}
        if concordance:
            for usage in corpus["concordance"]:
                usages.setdefault(usage["idiom"], []).append(usage)
        if corpus["idioms"]:
            show(f"{'Sentences':>11} {'Per million':>12}  Idiom")
        for idiom, count in islice(corpus["idioms"].items(), top or None):
            show(f"{count:>11,} {corpus['per_million'][idiom]:>12,.1f}  {idiom}")
            for usage in usages.get(idiom, ()):
                text, start, end = usage["sentence"], usage["start"], usage["end"]
                show(f"    line {usage['line']}: {text[:start]}【{text[start:end]}】{text[end:]}")
                if usage["translation"]:
                    show(f"      {_with_rendering(usage)}")


def _totals(corpus: CorpusFigures) -> Iterator[str]:
    """One line, and for a mixed corpus another for each language."""

    def share(of: CorpusFigures | LanguageFigures) -> str:
        return f"PoI {of['poi_pct']:.2f}% ({of['with_idiom']:,} of {of['sentences']:,} sentences)"

    names = [LANGUAGES[language] for language in corpus["languages"]]
    counted = f"{' and '.join(names)}, counted by {corpus['unit']}"
    yield f"{corpus['path']}: {share(corpus)}, {len(corpus['idioms']):,} different idioms. {counted}."
    if len(names) > 1:
        yield from (f"  {LANGUAGES[code]}: {share(own)}" for code, own in corpus["languages"].items())


def _with_rendering(usage: ConcordanceLine) -> str:
    if rendering := usage.get("rendering"):
        return usage["translation"].replace(rendering, f"【{rendering}】", 1)
    return usage["translation"]
