"""Site profiles: all that the collector knows about a translator's page, as data."""

import tomllib
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

import tomlkit
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from idiomkit.dataset.names import slug
from idiomkit.dataset.storage.files import write_file
from idiomkit.dataset.storage.table import describe_invalid
from idiomkit.errors import InputError, UsageError
from idiomkit.languages import LANGUAGES
from idiomkit.languages.targets import DEFAULT_TARGET, service_code

_BUILT_IN = Path(__file__).with_name("profiles")

Texts = list[Annotated[str, Field(min_length=1)]]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Selectors(_Section):
    """Lists of fallbacks, best first. Without `source` and `result`, the two boxes are looked for."""

    source: Texts = Field(default=[], min_length=1)
    result: Texts = Field(default=[], min_length=1)
    sentences: Texts = []  # the parts of the result, which are joined
    panel: Texts = []  # the box around the result
    alternatives: Texts = []  # each one that is shown
    hidden_alternatives: Texts = []
    ignore: Texts = []  # what is no translation, such as pinyin
    loading: Texts = []  # a sign of that state, as are the next three; it is ignored after six seconds
    unfinished: Texts = []
    error: Texts = []
    block: Texts = []
    decline: Texts = ["text=Reject all"]  # a button to click whenever it shows, as is the next
    popup: Texts = []
    source_picker: Texts = []  # CSS, clicked in turn to choose the language {code}, as is the next
    target_picker: Texts = []
    model: Texts = []  # the button that names the model, and opens a menu of them

    @property
    def of_the_target(self) -> list[str]:
        """Nothing inside these is the source box, though it may be editable."""
        return [selector for selector in (*self.result, *self.panel) if not selector.startswith("text=")]


class Phrases(_Section):
    """What a page says that is not a translation, and is never stored."""

    placeholder: Texts = ["Translation", "Translating", "Loading", "Getting translation", "Type to translate"]
    unfinished: Texts = []
    error: Texts = ["Try again", "Please try again", "Translation error", "Something went wrong. Try again"]
    block: Texts = []
    gender: Texts = []  # the labels of a gendered pair
    notice: Texts = []  # that stands with such a pair
    heading: Texts = []  # what starts the alternatives
    controls: Texts = []  # what ends them


class Profile(_Section):
    origin: str = Field(pattern=r"^https?://[^/\s]+$")
    path: str = Field(default="/", pattern="^/")  # it may have {source}, {target} and {text}
    target: str = DEFAULT_TARGET  # the site's code for English
    targets: dict[str, str] = {}  # its regional and non-standard codes; another target becomes the nearest
    languages: dict[str, str] = {code: code for code in LANGUAGES}  # its codes for source languages
    max_characters: int = Field(default=1000, gt=0)  # the site's limit
    escape: dict[str, str] = {}  # replacements that are made in {text}
    settle: float = Field(default=2, gt=0, le=600)  # seconds for which a result must stand still
    timeout: float = Field(default=12, gt=0, le=600)  # seconds before a query fails
    model: str = ""  # the one to choose, where the page offers it
    selectors: Selectors = Selectors()
    phrases: Phrases = Phrases()
    caution: str = ""  # said before a run with a hidden browser

    @property
    def has_alternatives(self) -> bool:
        return bool(self.selectors.alternatives or self.phrases.heading)

    @property
    def target_codes(self) -> dict[str, str]:
        return {DEFAULT_TARGET: self.target} | self.targets

    def target_code(self, target: str) -> str:
        return service_code(target, self.target_codes)

    def with_boxes(self, source: str, result: str) -> "Profile":
        """The selectors that it had stay as fallbacks, in case the site goes back."""
        known = self.selectors
        found = {
            "source": list(dict.fromkeys([source, *known.source])),
            "result": list(dict.fromkeys([result, *known.result])),
        }
        return self.model_copy(update={"selectors": known.model_copy(update=found)})

    def url(self, text: str, language: str, target: str = DEFAULT_TARGET) -> str:
        """The address that translates `text` on loading."""
        for plain, escaped in self.escape.items():
            text = text.replace(plain, escaped)
        path = self.path.replace("{source}", self.languages[language])
        path = path.replace("{target}", self.target_code(target))
        return self.origin + path.replace("{text}", quote(text, safe=""))


def override_path(folder: Path, engine: str) -> Path:
    """Where the dataset has a profile for a site, or would have one."""
    own = (path for path in (folder / "profiles").glob("*.toml") if slug(path.stem) == slug(engine))
    return next(own, folder / "profiles" / f"{slug(engine)}.toml")


def site_names(folder: Path) -> list[str]:
    paths = (*_BUILT_IN.glob("*.toml"), *(folder / "profiles").glob("[!.]*.toml"))
    return sorted({slug(path.stem) for path in paths})


def _built_in(engine: str) -> dict[str, Any]:
    path = _BUILT_IN / f"{slug(engine)}.toml"
    return tomllib.loads(path.read_text("utf-8")) if path.exists() else {}


def load_profile(engine: str, folder: Path) -> Profile:
    """The dataset's `profiles/ENGINE.toml`, and for the keys that it lacks any built-in profile."""
    values, path = _built_in(engine), override_path(folder, engine)
    try:
        own: dict[str, Any] = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        for key, value in own.items():
            both_tables = isinstance(value, dict) and isinstance(values.get(key), dict)
            values[key] = values[key] | value if both_tables else value
        return Profile.model_validate(values)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid TOML: {error}. Mend that line.") from error
    except ValidationError as error:
        raise InputError(f"{path}: {describe_invalid(error)}. docs/collect.md lists the keys.") from error


def new_profile(address: str) -> Profile:
    """For a site of which only the address is known. That may have {source}, {target} and {text}."""
    origin = origin_of(address)
    return Profile(origin=origin, path="/" + address[len(origin) :].removeprefix("/"))


def save_boxes(path: Path, profile: Profile) -> None:
    """Write the selectors of its two boxes into the dataset's profile, and leave the rest as it is."""
    if path.exists():
        document = tomlkit.parse(path.read_text("utf-8-sig"))
    else:
        document = tomlkit.document()
        if not _built_in(path.stem):
            document.update(origin=profile.origin, path=profile.path)
    selectors = document.setdefault("selectors", tomlkit.table())
    for role in ("source", "result"):
        selectors[role] = tomlkit.item(getattr(profile.selectors, role)).multiline(True)
    write_file(path, tomlkit.dumps(document), own=True)


def origin_of(base_url: str) -> str:
    """The scheme, host and port of an address."""
    try:
        parts = urlsplit(base_url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username:
            return f"{parts.scheme}://{parts.netloc}"
    except ValueError:
        pass
    raise UsageError("--base-url must be a scheme, a host and perhaps a port, like http://127.0.0.1:8000.")
