"""The errors that users see. Each knows its exit code, and its message names the cause and the next step."""

from collections.abc import Iterator
from contextlib import contextmanager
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


class FileError(InputError, OSError):
    """The system could not read or write a file. It has the `errno` and `filename` of that failure."""

    def __str__(self) -> str:
        cause = f"{self.filename}: {self.strerror}" if self.filename else OSError.__str__(self)
        return f"{cause}. Check the path, its permissions and the disk."

    def __reduce__(self) -> tuple[object, ...]:
        """Its class is made when it is needed, so `pickle` cannot find that by name."""
        return _file_error, (type(self).__bases__[-1], self.args, self.filename)


def _file_error(builtin: type, args: tuple[object, ...], filename: object) -> FileError:
    """It has the system's class too, so that `except FileNotFoundError` and the like still catch it."""
    error: FileError = type("FileError", (FileError, builtin), {})(*args)
    if filename:
        error.filename = filename
    return error


class MissingError(IdiomkitError):
    """A program, an extra or a model is not installed."""

    exit_code = ExitCode.MISSING


class StoppedError(IdiomkitError):
    """A job stopped early with its work kept, and the same command resumes it."""

    exit_code = ExitCode.STOPPED


class SiteChangedError(IdiomkitError):
    """A translator's page no longer matches its profile, or its answers are junk."""

    exit_code = ExitCode.SITE_CHANGED


@contextmanager
def explaining_file_errors() -> Iterator[None]:
    """Turn the system's errors into ours. Every command and public function runs within this."""
    try:
        yield
    except (IdiomkitError, BrokenPipeError):  # a closed pipe is the reader's choice, and no fault
        raise
    except OSError as error:
        builtin = next(each for each in type(error).__mro__ if each.__module__ == "builtins")
        raise _file_error(builtin, error.args, error.filename) from error


def missing_extra(extra: str, purpose: str) -> MissingError:
    return MissingError(
        f'{purpose} needs the "{extra}" extra. In your clone of idiomkit, run: pip install ".[{extra}]"'
    )
