import click

from idiomkit._plural import counted
from idiomkit.cli._shared import open_dataset, say, show
from idiomkit.errors import ExitCode, SettingsError


@click.command("check")
def command() -> None:
    """Validate the dataset text; exit with 1 on a fault."""
    from idiomkit.dataset.validation import check

    try:
        faults = check(open_dataset())
    except SettingsError as error:
        show(str(error))
        raise click.exceptions.Exit(ExitCode.FAULTS) from None
    for fault in faults:
        show(str(fault))
    if count := sum(not fault.warning for fault in faults):
        say(f"{counted(count, 'fault')}. Mend the lines above and check again.")
        raise click.exceptions.Exit(ExitCode.FAULTS)
    say("No faults.")
