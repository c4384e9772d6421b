"""Taking a gloss apart: senses, the literal one, grammar tags, and the other lines on a flashcard's back."""

import re
from collections.abc import Iterable, Sequence

from idiomkit.dataset.records import Example
from idiomkit.formats.cells.markup import after, parts
from idiomkit.formats.cells.readings import reads, reads_sentence, split_reading
from idiomkit.formats.columns.names import leading_label
from idiomkit.formats.items import Item
from idiomkit.languages import chinese, pinyin
from idiomkit.languages.glossary import literalness
from idiomkit.languages.script import has_cjk, is_cjk, script_language

NOTHING = {"", "-", "--", "—", "n/a", "#n/a", "na", "null", "nan", "\\n", "无", "無", "暂无", "なし", "없음"}
LITERAL = re.compile(r"(?:\(lit\.?\)|lit\.|lit:|literally[:,]?)\s+", re.IGNORECASE)
_FIGURATIVE = re.compile(r"(?:\(fig\.?\)|fig\.|fig:|figuratively[:,]?)\s+", re.IGNORECASE)
_IDIOM_TAG = re.compile(r" ?\(idiom\)")
_ORIGIN = re.compile(r" ?\(idiom[,;]? ((?:[^()]|\([^()]*\))*)\)")  # "(idiom, from Analects)"
_EDICT_TAGS = re.compile(r"(?:\((?:[a-zA-Z\d,:-]{1,40}|See [^)]*)\) ?|\{[^}]*\} ?)+")
_HANZI = r"[^\x00-\x7f]+"
_PINYIN = r"\[[\w :,·-]+\]"
_MARKUP = re.compile(rf"{_HANZI}\|(?={_HANZI})|(?<=[^\x00-\x7f]){_PINYIN}")  # of 劉邦|刘邦[Liu2 Bang1]
# The characters of a name that has just been given in letters, as in "Lü Meng 呂蒙|吕蒙[Lu:3 Meng2]"
_NAME_AGAIN = re.compile(rf"(\b[A-Z]\w+[”)]?) {_HANZI}(?:\|{_HANZI})?\[[A-Z][\w :,·-]*\]")
_NO_SENSE = re.compile(r"CL:|EntL\d")
_REFERS = (
    r"see|see also|also|same as|abbr\. (?:for|to|of)|(?:\w+ )?variant of|(?:also|sometimes|often) written"
    r"|wrongly used for"
)
_REFERENCE = re.compile(rf"(?:^|\s*\()(?:{_REFERS}) ({_HANZI}(?:(?:,| or) {_HANZI})*)(?:\)|, |$)")
_REMARK = re.compile(  # a sense that translates nothing
    rf"\(?(?:(?:also|Taiwan|sometimes|often|colloquial) (?:written|pr\.)"
    rf"|(?:{_REFERS}) {_HANZI}|cf\.? |often (?:precedes|in combination))|\([^()]*\)$"
)
# A sense about the idiom: refers to the Pangu creation myth; Evening Rain, 1980 movie about ...
_COMMENT = re.compile(
    r"(?:refers to|alludes to|used (?:to describe|of|as|in|when|with)|(?:often|usu\.|usually) (?:used|in)) "
    r"|[A-Z\"].*(?:, | \()(?:[\w-]+ ){0,4}(?:novel|film|movie|opera|TV series|story)"
    r"(?: by| about| directed|,|\)|$)"
)
# (derog.), (usually derogatory), (conventional letter ending), (slogan calling for ...)
_USAGE = re.compile(
    r" ?\(((?:(?:usu\.|usually|often) )?(?:used|derog|pejorative|literary|coll\.|colloquial|jocular|humble"
    r"|honorific|courteous|polite expr|conventional|self-deprecat|ironic|sarcastic|allusi|slogan|Buddhis"
    r"|(?:old|dialect|slang|archaic|Tw|TCM|proverb)(?=\)))[^()]*)\)"
)
_LITERAL_ASIDE = re.compile(r" ?\(lit[.:] ([^()]+)\)")
_LITERAL_HALF_FROM = 1 / 3  # in literalness, which nine tenths of the senses marked "fig." stay under
_PRONUNCIATION = re.compile(r" ?\([^()]*\bpr\. [^()]*\)")
_MARKS = re.compile(
    rf"(?:^|(?<=/)){_EDICT_TAGS.pattern}|(?:{_NO_SENSE.pattern})[^/]*"
    rf"|\b(?:{_REFERS}|or)(?= {_HANZI})|\brefers to|\(idiom,? from"
)
CITATION = re.compile(r"[^，。,.“\"《]{0,15}《[^》]+》")  # perhaps a dynasty and an author, then a title
_ROMAJI_END = re.compile(r"[.!?)]\s[\s—–-]*|\s[—–-]\s")
# Not within a phrase that cannot end or begin there, as in "better late\nthan never"
_LINE_BREAK = re.compile(r"(?<![,(])\n(?! *(?:than|and|or|nor|but)\b)")
_NUMBER = re.compile(r"(?:\(?\d{1,2}[.)]\s|[①-⑳•]|[-*]\s)\s*")


def without_markup(cell: str) -> str:
    """A cell without what dictionaries write for machines, or to say what a text is."""
    cell = _MARKUP.sub("", _NAME_AGAIN.sub(r"\1", cell))
    return _MARKS.sub(" ", _PRONUNCIATION.sub("", cell))


def add_detail(item: Item, role: str, text: str) -> None:
    """Give an item a literal gloss, a note or a citation, after any that it has."""
    if text.lower() not in NOTHING and text not in (had := getattr(item, role)):
        setattr(item, role, f"{had}; {text}" if had else text)


def _at_semicolons(gloss: str) -> list[str]:
    """A semicolon within brackets divides nothing."""
    pieces: list[str] = []
    depth = 0
    for piece in gloss.split(";"):
        pieces.append(f"{pieces.pop()};{piece}" if depth > 0 else piece)
        depth += piece.count("(") - piece.count(")")
    return [piece.strip() for piece in pieces]


def _without_references(item: Item, sense: str) -> str:
    """Take "see 杞人忧天" and the like out of a sense, and give the item the idioms that they name."""
    named = (form for forms in _REFERENCE.findall(sense) for form in re.findall(_HANZI, forms))
    item.see_also = tuple(dict.fromkeys([*item.see_also, *(form for form in named if form != item.form)]))
    return _REFERENCE.sub("", sense).strip()


def _without_asides(item: Item, sense: str) -> str:
    """Give the item what a sense says in brackets of its use, or word for word."""
    for role, aside in (("note", _USAGE), ("literal", _LITERAL_ASIDE)):
        for text in aside.findall(sense):
            add_detail(item, role, text)
        sense = aside.sub("", sense).strip()
    return sense


def add_senses(item: Item, senses: Iterable[str]) -> None:
    """Add a dictionary's senses. One marked "lit." is the literal gloss, unless there is no other."""
    plain, literal, had_literal = [], [], item.literal
    for sense in filter(None, senses):
        sense = _without_asides(item, _PRONUNCIATION.sub("", _without_references(item, sense)))
        if match := LITERAL.match(sense):
            literal.append(sense[match.end() :])
        elif match := _FIGURATIVE.match(sense):
            plain.append(sense[match.end() :].removeprefix("refers to "))
        elif _REMARK.match(sense) or _COMMENT.match(sense):
            add_detail(item, "note", sense)
        elif sense and not _NO_SENSE.match(sense):
            plain.append(sense)
    item.translations += tuple(plain or literal)
    if not had_literal:
        add_detail(item, "literal", "; ".join(literal))


def _has_literal_half(form: str, glosses: Sequence[str]) -> bool:
    """CC-CEDICT often leaves out "lit.": "to stand tall and see far (idiom); acute foresight"."""
    first, *others = glosses
    if not others or "(idiom" not in first or LITERAL.match(first) or _FIGURATIVE.match(first):
        return False
    if _FIGURATIVE.match(others[0]):
        return True
    characters = chinese.cognate_key(form)
    own, of_next = (literalness(characters, gloss) for gloss in (first, others[0]))
    return own >= _LITERAL_HALF_FROM > of_next


def add_cedict_glosses(item: Item, text: str) -> None:
    """Slashes divide senses, and semicolons glosses. Gold is the first that is marked "fig.", if one is."""
    text = _MARKUP.sub("", _NAME_AGAIN.sub(r"\1", text))
    for origin in _ORIGIN.findall(text):
        add_detail(item, "citation" if origin.startswith("from") else "note", origin.removeprefix("from "))
    senses = _ORIGIN.sub(" (idiom)", text).split("/")
    glosses = [gloss for sense in senses for gloss in _at_semicolons(sense) if gloss]
    if glosses and _has_literal_half(item.form, glosses):
        glosses[0] = f"lit. {glosses[0]}"
    glosses = [_IDIOM_TAG.sub("", gloss).strip() for gloss in glosses]
    start = next((place for place, gloss in enumerate(glosses) if _FIGURATIVE.match(gloss)), 0)
    add_senses(item, glosses[start:] + glosses[:start])


def add_edict_glosses(item: Item, text: str) -> None:
    add_senses(item, (after(_EDICT_TAGS, gloss.strip()) for gloss in text.split("/")))


def _add_text(item: Item, text: str) -> None:
    slashed = len(text) > 2 and text[0] == text[-1] == "/"
    if "(idiom" in text or (LITERAL.match(text) and re.search(r"[;/] ?\(?fig\b", text)):
        add_cedict_glosses(item, text)
    elif slashed:
        add_edict_glosses(item, text)
    elif text.lower() not in NOTHING:
        item.translations += (text,)


def split_example(text: str) -> Example:
    """A sentence, perhaps followed by its pinyin or romaji, and then by its translation."""
    end = max((place for place, char in enumerate(text) if is_cjk(char)), default=len(text)) + 1
    end += len(text[end:]) - len(text[end:].lstrip("。！？!?.…”」』"))
    words = text[end:].split()
    translation = " ".join(words[pinyin.words_spelling(words, text[:end]) :]).lstrip("—–- ")
    if script_language(text[:end]) == "ja":
        romaji, *rest = _ROMAJI_END.split(translation, maxsplit=1)
        translation = "".join(rest) if reads_sentence(romaji, text[:end], "ja") else translation
    apart = bool(words) and (text[end].isspace() or not is_cjk(text[end - 1]))  # unlike in 卡拉OK
    return Example(text[:end].strip(), translation) if apart else Example(text)


def _take_line(item: Item, line: str) -> str:
    """File one of a card's lines under what it is. Gives back what is left for a translation."""
    _, role, text = leading_label(line) or ("", None, line)
    if role is None and CITATION.match(text):
        role = "citation"
    if role in ("literal", "note", "citation", "source"):
        add_detail(item, "citation" if role == "source" else role, text)
    elif role == "reading" or reads(text, item.form, item.language):
        item.reading = item.reading or text
    elif role == "example" or (item.form in text and text != item.form and has_cjk(text[0])):
        item.examples += (split_example(text),)
    elif role == "tags":
        item.tags += tuple(text.split(","))
    elif role in (None, "translation", "explanation"):
        return "" if text == item.form else text
    elif text != item.form:
        add_detail(item, "note", line)
    return ""


def _add_to_example(item: Item, line: str) -> None:
    """The line under a sentence is its reading or its translation."""
    *earlier, last = item.examples
    if not reads_sentence(line, last.text, item.language):
        item.examples = (*earlier, Example(last.text, line))


def add_gloss(item: Item, cell: str) -> None:
    """Add a cell of a translation column. Each of its lines is a sense, unless it is plainly a detail."""
    lines = [line.strip() for part in parts(cell) for line in _LINE_BREAK.split(part) if line.strip()]
    if len(lines) == 1:
        reading, text = split_reading(lines[0], item.form, item.language)
        item.reading = item.reading or reading
        _add_text(item, text)
        return
    senses: list[str] = []
    follows_example = False
    for line in lines:
        examples = item.examples
        if follows_example and not has_cjk(line) and not (leading_label(line) or _NUMBER.match(line)):
            _add_to_example(item, line)
            follows_example = not item.examples[-1].translation
            continue
        text = _take_line(item, line)
        follows_example = item.examples != examples and not item.examples[-1].translation
        if text:
            senses.append(after(_NUMBER, text))
    if any(map(LITERAL.match, senses)):
        add_senses(item, senses)
    else:
        for sense in senses:
            _add_text(item, sense)
