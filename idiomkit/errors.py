"""The errors that users see. Each knows its exit code, and its message names the cause and the next step."""

from enum import IntEnum


class ExitCode(IntEnum):
    DONE = 0
    FAULTS = 1
    USAGE = 2
    BAD_INPUT = 3
    MISSING = 4
    STOPPED = 5
    SITE_CHANGED = 6


class IdiomkitError(Exception):
    """Base of every error that is shown as a message, without a traceback."""

    exit_code = ExitCode.BAD_INPUT


class UsageError(IdiomkitError):
    """The options do not go together."""

    exit_code = ExitCode.USAGE


class InputError(IdiomkitError):
    """A file, a dataset or a value cannot be used."""


class SettingsError(InputError):
    """`idiomkit.toml` is there but has a fault."""


class MissingError(IdiomkitError):
    """A program, an extra or a model is not installed."""

    exit_code = ExitCode.MISSING


class StoppedError(IdiomkitError):
    """A job stopped early with its work kept, and the same command resumes it."""

    exit_code = ExitCode.STOPPED


class SiteChangedError(IdiomkitError):
    """A translator's page no longer matches its profile."""

    exit_code = ExitCode.SITE_CHANGED


def missing_extra(extra: str, purpose: str) -> MissingError:
    return MissingError(
        f'{purpose} needs the "{extra}" extra. In your clone of idiomkit, run: pip install ".[{extra}]"'
    )
