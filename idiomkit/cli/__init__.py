"""The command line. Each public module here holds one `command`, loaded when it is asked for."""

import importlib
import io
import pkgutil
import sys
from pathlib import Path
from typing import Any

import click

from idiomkit._version import __version__
from idiomkit.errors import ExitCode, IdiomkitError, explaining_file_errors


class _Commands(click.Group):
    def _modules(self) -> dict[str, str]:
        names = (module.name for module in pkgutil.iter_modules(__path__))
        return {name.rstrip("_"): name for name in names if not name.startswith("_")}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._modules())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = self._modules().get(cmd_name)
        return importlib.import_module(f"{__name__}.{module}").command if module else None

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command. This is the one place where errors become messages and exit codes."""
        try:
            with explaining_file_errors():
                return super().invoke(ctx)
        except IdiomkitError as error:
            message, code = f"Error: {error}", error.exit_code
        except KeyboardInterrupt:
            message, code = "Stopped. Finished work is kept, and a later run goes on.", ExitCode.STOPPED
        click.echo(message, err=True)
        ctx.exit(code)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.option(
    "-C",
    "folder",
    type=click.Path(path_type=Path),
    default=".",
    metavar="FOLDER",
    help="The dataset folder (default: the current one). Other paths are not affected.",
)
@click.version_option(__version__, prog_name="idiomkit")
@click.pass_context
def main(ctx: click.Context, folder: Path) -> None:
    """Build, refresh and study datasets of idiom translations.

    To see the whole job run, start with `idiomkit demo FOLDER`.
    """
    ctx.obj = folder
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
