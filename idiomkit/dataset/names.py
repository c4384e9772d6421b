"""The ids of idioms, and names as they stand in file names."""

import hashlib
import re
import unicodedata

from idiomkit.languages.script import fold

_LONGEST_SLUG = 60
_SEPARATORS = re.compile(r"[\s\-–—/\\:;,'’\"()\[\]（）、，·]+")
_WINDOWS_DEVICE = re.compile(r"^(?:con|prn|aux|nul|com\d|lpt\d)(?=$|[.+])")


def idiom_id(language: str, form: str) -> str:
    """The id for an idiom first seen as `form`. Use `Spellings.id_for` where it may be taken."""
    return f"{language}:{fold(form)}"


def language_of(idiom: str) -> str:
    return idiom.partition(":")[0]


def digest(content: bytes | str, length: int = 12) -> str:
    """A short name that follows from the content alone."""
    encoded = content.encode(errors="surrogatepass") if isinstance(content, str) else content
    return hashlib.sha256(encoded).hexdigest()[:length]


def slug(name: str) -> str:
    """A source, engine or corpus name as it can stand in a file name on every system.

    Letter case and the kind of separator tell no two names apart. Where anything else has to go, a digest
    of the whole takes its place, so that different names never become one.
    """
    whole = _SEPARATORS.sub("-", unicodedata.normalize("NFKC", name).lower()).strip("-.")
    safe = re.sub(r"[^\w.]+", "-", whole).strip("-.")
    if safe == whole and len(safe) <= _LONGEST_SLUG:
        return safe or "unnamed"
    return f"{safe[: _LONGEST_SLUG - 9].rstrip('-.') or 'unnamed'}-{digest(whole, 8)}"


def without_device(name: str) -> str:
    """A file's name, with a mark after what Windows keeps for a device, so that git can check it out."""
    return _WINDOWS_DEVICE.sub(r"\g<0>~", name)


def file_stem(name: str) -> str:
    return without_device(slug(name))
