"""`idiomkit.toml`: the format version and the settings."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from idiomkit.errors import InputError, SettingsError

FORMAT_VERSION = 4
SETTINGS_FILE = "idiomkit.toml"


class Settings(NamedTuple):
    format: int = FORMAT_VERSION
    title: str = ""
    gold: str = ""  # the source that gives gold, in place of the first one added
    frequencies: str = ""  # the list or counted corpus that says which idioms are common
    browser: str = ""  # the path of Chromium or Chrome
    authors: str = ""  # of the dataset, divided by semicolons, for its releases
    licence: str = ""  # of the dataset as a whole
    repository: str = ""  # its address on GitHub or the like, where the report's readers can open an issue
    description: str = ""  # opens a release's card


def read_settings(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    if not path.is_file():
        raise InputError(
            f"{folder.resolve()} is not a dataset: it has no {SETTINGS_FILE}. "
            "Name one with `idiomkit -C FOLDER ...`, or start one with `idiomkit init FOLDER`."
        )
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise SettingsError(f"{path} is not valid TOML: {error}. Mend that line.") from error
    version = values.get("format")
    if version not in range(1, FORMAT_VERSION + 1):
        newer = isinstance(version, int) and version > FORMAT_VERSION
        step = "Upgrade idiomkit" if newer else f"Restore the line `format = {FORMAT_VERSION}`"
        raise InputError(
            f"{path} has format {version}, and this idiomkit reads up to {FORMAT_VERSION}. {step}."
        )
    for key, value in values.items():
        if key not in Settings._fields:
            raise SettingsError(
                f'{path}: unknown setting "{key}". The settings are {", ".join(Settings._fields)}.'
            )
        expected = type(Settings._field_defaults[key])
        if type(value) is not expected:
            raise SettingsError(f'{path}: "{key}" must be a {expected.__name__}, not {value!r}.')
    return Settings(**values)
