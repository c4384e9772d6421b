"""Picking the idioms out of a general dictionary, and telling what language it explains them in."""

from collections.abc import Sequence

from idiomkit._plural import counted
from idiomkit.errors import InputError
from idiomkit.formats.cells.glosses import add_detail
from idiomkit.formats.columns.languages import text_target
from idiomkit.formats.items import Item, Listing
from idiomkit.formats.source_file import SourceFile
from idiomkit.languages import LANGUAGES
from idiomkit.languages.identify import prose_language
from idiomkit.languages.targets import target_name

_ITEMS_JUDGED = 200


def pick_idioms(file: SourceFile, listing: Listing, entries: Sequence[tuple[Item, bool]], tag: str) -> None:
    """Keep the entries of the idioms that the dictionary tags, and of those that the dataset has.

    A file with no such tag is read whole if it is itself a list of idioms.
    """
    tagged = {item.form for item, is_tagged in entries if is_tagged}
    is_general = bool(tagged) or 2 * sum(len(item.form) < 4 for item, _ in entries) > len(entries)
    if not is_general:
        listing.items = [item for item, _ in entries]
        listing.notes.append(f"No entry is tagged as {tag}, so all are taken for idioms.")
        return
    listing.items = [
        item for item, _ in entries if item.form in tagged or file.known.find(item.language, item.form)
    ]
    if not listing.items:
        raise InputError(
            f"{file.path} has no entry that is tagged as {tag}, and none for an idiom of the dataset. "
            "Import a list of idioms first, and this dictionary will add to them."
        )
    if others := len(entries) - len(listing.items):
        listing.is_excerpt = True
        left_out = counted(others, "entry", "entries")
        listing.notes.append(f"Left out {left_out} neither tagged as {tag} nor in the dataset.")


def settle_target(file: SourceFile, listing: Listing) -> None:
    """Give the items the language of their glosses. Glosses in the idioms' own language are notes."""
    glossed = [item for item in listing.items if item.translations]
    if not glossed:
        return
    texts = [text for item in glossed[:: -(-len(glossed) // _ITEMS_JUDGED)] for text in item.translations[:2]]
    language = glossed[0].language
    own = prose_language(texts).language == language != (file.target or "").partition("-")[0]
    if own:
        listing.notes.append("The definitions are in the idioms' own language, so they are kept as notes.")
        for item in glossed:
            add_detail(item, "note", " ".join(item.translations))
    if own or file.untranslated:
        for item in glossed:
            item.translations = ()
        return
    target = text_target(file, texts, "the text of the glosses", insisted=bool(file.translation_columns))
    for item in listing.items:
        item.target = target
    listing.notes.append(f"{LANGUAGES[language]} idioms with {target_name(target)} translations.")
