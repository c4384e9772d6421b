"""What the name of a column says about it."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from idiomkit.dataset.names import slug
from idiomkit.languages.script import fold, has_cjk
from idiomkit.languages.targets import find_target

# In a name of several words, the role that is listed first wins: "example pinyin" is no reading.
# Among the names of the idiom, an earlier one wins over a later one.
_NAMES = {
    "other": """id guid uuid no num number index idx rank date time created updated author contributor
        translator reviewer status abbreviation abbr initial acronym synonym antonym similar related url
        link audio sound image picture score length stroke method evidence confidence place deck licence
        license notetype code story mnemonic hint breakdown question option choice wrong 序号 编号 序號 編號
        日期 作者 简拼 簡拼 缩写 首字母 近义 近義 反义 反義 故事 番号 類義語 対義語 번호 순번 유의어
        반의어 syn ant cf see also opposite variant 同义 同義 近 反 类义 類義 類語 対義 参见 參見""",
    "example": "example ex eg sentence context sample 例 例句 例子 示例 举例 造句 句子 例文 用例 예문 예시",
    "literal": "literal literally lit 直 直译 直譯 字面 直訳 직역",
    "reading": """pinyin py reading pronunciation pron kana hiragana furigana yomi yomigana romaji
        romanization romanisation romanized transliteration jyutping zhuyin bopomofo 拼音 读音 讀音 注音
        粤拼 粵拼 読み よみ 読み方 ふりがな よみがな 읽기 독음 발음 음 hanyu romanji""",
    "frequency": "frequency freq weight 频率 頻率 词频 詞頻 频次 頻度 빈도",
    "language": "language lang 语言 語言 言語 언어",
    "tags": """tag category categories topic theme level hsk jlpt topik pos type register sentiment
        difficulty 标签 標籤 分类 分類 类别 類別 类型 等级 タグ 분류 태그""",
    "citation": """citation origin derivation etymology provenance orig 源 语出 語出 出处 出處 来源 來源
        quote 出自 典故 典源 出典 由来 출처 출전 유래""",
    "note": "note comment remark usage 注 备注 備註 注释 用法 備考 メモ 비고 메모",
    "engine": "engine system model",
    "explanation": "explanation explain description desc 解释 解釋 说明 說明 解説 説明 설명 해설 풀이",
    "translation": """translation trans translated english en eng enus gloss glosses meaning mean
        definition def defn sense gold human book target alternative figurative idiomatic equivalent
        figuratively fig back 英 译 譯 释 釋 义 義 意訳 의역 翻译 翻譯 译文 譯文 英文 英语 英語 英译 英譯
        释义 釋義 意思 含义 含義 意译 意譯 訳 英訳 意味 번역 영어 뜻 의미""",
    "idiom": """idiom wanted chengyu headword 成语 成語 词条 詞條 词语 詞語 词目 熟语 熟語 四字熟語 慣用句
        ことわざ 見出し語 사자성어 고사성어 성어 관용구 속담 yojijukugo yoji jukugo kotowaza sajaseongeo
        proverb saying simplified 简体 簡體 hangul hangeul 한글 chinese 中文 汉语 漢語 汉字 zh zhcn cn
        hanzi mandarin character japanese 日本語 日语 ja jp kanji 漢字 korean 한국어 韩语 ko kr phrase
        expression term word traditional 繁体 繁體 hanja 한자 原文 front""",
    "source": "source src",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split()}
_RANKS = {name: rank for rank, name in enumerate(_ROLES)}
_WHOLE_NAMES = {
    "count": "frequency",
    "partofspeech": "tags",
    "wordforword": "literal",
    "wordbyword": "literal",
}
_LANGUAGE_WORDS = {
    "en": "english en eng enus 英文 英语 英語 英译 英譯 英訳 영어",
    "zh": "chinese zh zhcn cn mandarin chengyu hanzi pinyin 中文 汉语 漢語 成语 拼音",
    "ja": "japanese ja jp 日本語 日语 yojijukugo yoji jukugo kotowaza kanji 四字熟語 慣用句 ことわざ",
    "ko": "korean ko kr 한국어 韩语 sajaseongeo hangul hangeul hanja 한자 사자성어 고사성어 성어 관용구 속담",
}
_LANGUAGES = {word: code for code, words in _LANGUAGE_WORDS.items() for word in words.split()}
_MACHINE = re.compile(
    r"(google|deepl|bing|microsoft|baidu|youdao|papago|yandex|sogou|systran|libretranslate|nllb|mt|machine"
    r"|chatgpt|gpt|claude|gemini|deepseek|qwen|llama|llm|谷歌|百度|有道|机翻|机器|機械)"
    r"(?:-?(?:translat(?:e|or|ion)s?|翻译|翻訳|api|output|english|en)|-?\d.*)*"
)
_ENGINE_SPELLINGS = {"谷歌": "google", "百度": "baidu", "有道": "youdao"}
_LABEL = re.compile(r"[【\[]([^】\]]{1,20})[】\]][:：]?|([^:：]{1,20})[:：]")
_LONGEST_NAME = 60


class Name(NamedTuple):
    role: str | None = None  # a key of `_NAMES`, or "machine"
    exact: bool = False  # every word of it is known
    language: str | None = None  # one that it mentions
    rank: int = len(_RANKS)

    @property
    def names_idioms(self) -> bool:
        """True for "idiom" or "proverb", and false for "Chinese" or "word", which may head anything."""
        return _RANKS["idiom"] <= self.rank < _RANKS["simplified"]


class ColumnName(NamedTuple):
    name: str
    role: str
    text: str  # what follows it


def engine_named(name: str, engines: Collection[str] = ()) -> str | None:
    """The engine that `name` stands for: one of `engines`, or a well-known translator or model."""
    if not name or len(name) > 2 * _LONGEST_NAME:
        return None
    if (name := slug(name)) in engines:
        return name
    if (match := _MACHINE.fullmatch(name)) is None:
        return None
    return name if re.search(r"\d", name) else _ENGINE_SPELLINGS.get(match[1], match[1])


def _words(cell: str) -> list[str]:
    words: list[str] = []
    for word in re.findall(r"[^\W\d_]+", re.sub("([a-z])([A-Z][a-z])", r"\1 \2", cell)):
        word = fold(word)
        if has_cjk(word) and word not in _ROLES:  # as in 英文翻译
            known = sorted((name for name in _ROLES if len(name) > 1 and name in word), key=len, reverse=True)
            words += filter(None, re.split(f"({'|'.join(known)})", word)) if known else [word]
        else:
            words.append(word.removesuffix("s") if word not in _ROLES and word[:-1] in _ROLES else word)
    return words


def _language(word: str) -> str | None:
    if word in _ROLES or len(word) < 2:
        return _LANGUAGES.get(word)
    # Nearly every short word is the code or the name of some language, but few have a two-letter code.
    code = find_target(word)
    return code if code and len(code) == 2 and (len(word) == 2 or len(word) > 3 or has_cjk(word)) else None


@lru_cache(maxsize=2_000)
def read_name(cell: str) -> Name:
    """What a header such as "Translations", "English 2", "meaning_fr" or "成语 (Idiom)" stands for."""
    if not cell or len(cell) > _LONGEST_NAME:
        return Name()
    if engine_named(cell):
        return Name("machine", exact=True)
    if (whole := fold(cell).rstrip("0123456789")) in _WHOLE_NAMES:
        return Name(_WHOLE_NAMES[whole], exact=True)
    words = [whole] if whole in _ROLES else _words(cell)
    known = sorted((word for word in words if word in _ROLES), key=_RANKS.__getitem__)
    language = next(filter(None, map(_LANGUAGES.get, words)), None)
    if not known:
        return Name()
    if words[-1] == "source" or cell.startswith("source."):  # "translation source", "source.book"
        known[0] = "source"
    return Name(_ROLES[known[0]], len(known) == len(words), language, _RANKS[known[0]])


def role_of(cell: str) -> str | None:
    """The role of a name that is known word for word."""
    name = read_name(cell)
    return name.role if name.exact else None


def leading_label(line: str) -> ColumnName | None:
    """The known name that a line such as "Literal: ..." or "【释义】..." starts with."""
    match = _LABEL.match(line)
    role = role_of(name := (match[1] or match[2]).strip()) if match else None
    return ColumnName(name, role, line[match.end() :].strip()) if match and role else None


def named_target(cell: str) -> str | None:
    """The language that a translation column's name mentions."""
    if regional := re.search(r"(?<![a-zA-Z])[a-z]{2}[-_][A-Z]{2}$", cell):
        code = find_target(regional[0])
        return "en" if regional[0].startswith("en") else code
    return next(filter(None, map(_language, _words(cell[:_LONGEST_NAME]))), None)
