import click

from idiomkit.cli._shared import json_option, open_dataset, say, show, show_json


@click.command("decisions")
@click.argument("words", required=False, default="")
@json_option
def command(words: str, as_json: bool) -> None:
    """List past corrections, removals and merges, the newest first.

    With WORDS, only those that mention an idiom, a source, a text, an author or a reason.
    """
    from idiomkit.curation.decisions import list_decisions

    decisions = [decision for decision in list_decisions(open_dataset()) if decision.mentions(words)]
    if as_json:
        show_json([decision.as_json() for decision in decisions])
        return
    for decision in decisions:
        has_parts = len(decision.corrections) > 1 or decision.corrections[0].part > 1
        for correction in decision.corrections:
            name = correction.name if has_parts else decision.id
            line = f"{name}  {decision.date or 'undated':10}  {correction}"
            if by_whom_and_why := ": ".join(filter(None, [decision.author, decision.reason])):
                line += f"  ({by_whom_and_why})"
            show(line)
    say("`idiomkit undo ID` takes one back." if decisions else "There are no such decisions.")
