"""The licences that data is commonly under: their ids and addresses, and which may stand over which."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from idiomkit.dataset.records import Contributor, Source
from idiomkit.dataset.storage.settings import SETTINGS_FILE
from idiomkit.errors import InputError


class Licence(NamedTuple):
    spdx: str
    hub: str  # its id on the Hugging Face Hub, which has none for some
    address: str
    # As Creative Commons names them: credit (by), share alike (sa), no commerce (nc) and no changes (nd)
    terms: frozenset[str]

    def covers(self, part: "Licence") -> bool:
        """True if a whole under this licence may hold a part that is under the other."""
        family, _, version = self.spdx.rpartition("-")
        parts_family, _, parts_version = part.spdx.rpartition("-")
        if "sa" in part.terms:
            return family == parts_family and version >= parts_version
        return self.terms >= part.terms


def _creative_commons(terms: str, version: str) -> Licence:
    name = f"cc-{terms}-{version}"
    hub = "other" if name == "cc-by-nd-3.0" else name
    address = f"https://creativecommons.org/licenses/{terms}/{version}/"
    return Licence(name.upper(), hub, address, frozenset(terms.split("-")))


def _listed_by_spdx(spdx: str, terms: str, hub: str = "") -> Licence:
    address = f"https://spdx.org/licenses/{spdx}.html"
    return Licence(spdx, hub or spdx.lower(), address, frozenset(terms.split()))


_LICENCES = [
    *(
        _creative_commons(terms, version)
        for terms in ("by", "by-sa", "by-nc", "by-nd", "by-nc-sa", "by-nc-nd")
        for version in ("3.0", "4.0")
    ),
    Licence("CC0-1.0", "cc0-1.0", "https://creativecommons.org/publicdomain/zero/1.0/", frozenset()),
    Licence("Apache-2.0", "apache-2.0", "https://www.apache.org/licenses/LICENSE-2.0", frozenset(["by"])),
    *(_listed_by_spdx(spdx, "by") for spdx in ("MIT", "BSD-2-Clause", "BSD-3-Clause")),
    *(_listed_by_spdx(spdx, "by") for spdx in ("CDLA-Permissive-1.0", "CDLA-Permissive-2.0")),
    *(_listed_by_spdx(spdx, "by sa") for spdx in ("GPL-2.0", "GPL-3.0", "AGPL-3.0", "CDLA-Sharing-1.0")),
    _listed_by_spdx("GFDL-1.3", "by sa", hub="gfdl"),
    _listed_by_spdx("ODbL-1.0", "by sa", hub="odbl"),
    _listed_by_spdx("ODC-By-1.0", "by", hub="odc-by"),
    _listed_by_spdx("PDDL-1.0", "", hub="pddl"),
    _listed_by_spdx("Unlicense", ""),
]
_ABBREVIATIONS = {
    "creative commons": "cc",
    "attribution": "by",
    "share.?alike": "sa",
    "non.?commercial": "nc",
    "no.?deriv[a-z]*": "nd",
    r"\b(the|gnu|licen[cs]e|version|international|unported|universal)\b|v(?=\d)|\.0": "",
}


def _key(name: str) -> str:
    """The same for "CC BY-SA 4.0" and "Creative Commons Attribution-ShareAlike 4.0 International"."""
    name = name.lower()
    for words, abbreviation in _ABBREVIATIONS.items():
        name = re.sub(words, abbreviation, name)
    return re.sub(r"[\W_]", "", name)


_BY_KEY = {_key(name): each for each in _LICENCES for name in (each.spdx, each.hub) if name != "other"}
_BY_KEY["cc0"] = _BY_KEY["cc01"]


def find_licence(name: str) -> Licence | None:
    return _BY_KEY.get(_key(name))


def refuse_contradiction(setting: str, sources: Iterable[Source]) -> None:
    """Licences that are not known here cannot be compared, and are only named."""
    whole = find_licence(setting)
    for source in sources:
        part = find_licence(source.licence)
        if whole and part and not whole.covers(part):
            raise InputError(
                f'{SETTINGS_FILE} has licence = "{setting}", but {source.name} is under {source.licence}, '
                f'which asks for more. Set licence = "{part.spdx}"; or delete the setting, and each source '
                "keeps its own; or choose other sources with --source."
            )


def refuse_unconsented(setting: str, consents: Sequence[Contributor]) -> None:
    """One consent of a person that the setting covers is enough for their sheet, or their suggestions."""
    whole = find_licence(setting)

    def is_covered(consent: Contributor) -> bool:
        part = find_licence(consent.licence)
        return not (whole and part) or whole.covers(part)

    agreeing = {(each.name, each.source) for each in consents if is_covered(each)}
    for each in consents:
        if (each.name, each.source) not in agreeing:
            raise InputError(
                f'{SETTINGS_FILE} has licence = "{setting}", but {each.name or "someone"} contributed under '
                f"{each.licence}, which asks for more. Set that licence, or import their consent to this one."
            )
