import click

from idiomkit._plural import counted
from idiomkit.cli._shared import json_option, open_dataset, show, show_json, show_table


@click.command("status")
@json_option
def command(as_json: bool) -> None:
    """Say where the dataset stands, and what to run next."""
    from idiomkit.releases.status import status

    found = status(open_dataset())
    if as_json:
        return show_json(found)
    show(f"{counted(found['idioms'], 'idiom')}, {counted(found['translations'], 'translation')}.")
    show(f"Open doubts: {found['open_doubts']:,}, beside those that `audit` would find.")
    if found["pages"]:
        show(f"Checked pages: {found['checked_pages']:,} of {found['pages']:,}.")
    since = f"since {found['release']}" if found["release"] else "as there is no release yet"
    show(f"Unreleased: {counted(found['unreleased'], 'idiom')}, {since}.\n")

    rows = []
    for each in found["engines"]:
        known = [text or "—" for text in (each["model"], each["oldest"], each["newest"])]
        rows.append([each["engine"], each["target"], *known, f"{each['results']:,} of {found['idioms']:,}"])
    if rows:
        show_table(["Engine", "Target", "Model", "Oldest", "Newest", "Results"], rows, text_columns=5)
        show()
    for each in found["engines"]:
        for snapshot in each["held"]:
            show(f"Held back as junk: {snapshot}. To keep it, `undo` that in `idiomkit decisions`.")
        if failure := each["failure"]:
            show(f"{each['engine']}'s last run stopped on {failure['date']}: {failure['message']}")
    show(f"Next: {found['next']}")
