import bz2
import gzip
import io
import json
import lzma
import random
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
import pyzstd

from idiomkit.dataset.records import ENTRIES
from idiomkit.errors import InputError
from idiomkit.formats.reading import read_records
from idiomkit.formats.source_file import SourceFile

INPUTS = Path(__file__).parent / "inputs"
TERMS = [
    [
        "一石二鳥",
        "いっせきにちょう",
        "yoji",
        "",
        0,
        [{"type": "structured-content", "content": [{"tag": "li", "content": "two birds"}]}],
        1,
        "",
    ]
]


def archive(**members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as zipped:
        for name, text in members.items():
            zipped.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()


SAMPLES = {path.name: path.read_bytes() for path in sorted(INPUTS.glob("[a-z]*"))} | {
    "yomitan.zip": archive(**{"index.json": '{"title": "a"}', "term_bank_1.json": json.dumps(TERMS)}),
    **{
        name: text.encode()
        for name, text in {
            "terms.json": json.dumps(TERMS),
            "kaikki.jsonl": (
                '{"word":"画蛇添足","lang_code":"zh","senses":[{"glosses":["a"],"tags":["idiomatic"]}]}'
            ),
            "keyed.json": (
                '{"1":{"idiom":"画蛇添足","en":["a"],"examples":[{"zh":"别画蛇添足。"}]},'
                '"2":{"idiom":"守株待兔"}}'
            ),
            "petci.json": '[{"id":1,"chinese":"画蛇添足","book":["a"],"google":["b"]}]',
            "pleco.txt": "//a\n画蛇添足[畫---]\thua4she2-tian1zu2\tverb 1 a 他又画蛇添足了。 He did. 2 b\n",
            "pleco.xml": "<plecoflash><card><entry><headword>画蛇添足</headword></entry></card></plecoflash>",
            "rime.yaml": "---\nname: a\n...\n画蛇添足\thua she tian zu\t12\n",
            "jieba.txt": "画蛇添足 12 i\n画家 9 n\n",
            "page.md": "| 成语 | English |\n|---|---|\n| 画蛇添足 | overdo it |\n",
            "typed.txt": "1. 画蛇添足 (huà shé tiān zú) - overdo it\n释义：多此一举\n",
            "export.csv": (
                "language,idiom,translation,role,source,entry,date,target\nzh,画蛇添足,a,gold,b,1,2022,fr\n"
            ),
        }.items()
    },
}
SPLINTERS = [text.encode() for text in (*'\n\r\t,;|"[]{}()/:#<>0 蛇の떡', "null", "[]", "{}", "<br>", "")]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_damaged_file_is_read_or_refused_but_never_a_crash(listing_of, name):
    chance = random.Random(name)
    for _ in range(40):
        content = bytearray(SAMPLES[name])
        start = chance.randrange(len(content))
        if content.startswith(b"PK"):
            content[start] ^= 1 << chance.randrange(8)
        else:
            content[start : start + chance.choice([0, 1, 3, 12])] = chance.choice(SPLINTERS)
        with suppress(InputError):
            assert all(item.form for item in listing_of(bytes(content), name).items)


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        (archive(**{"idioms.csv": "画蛇添足"}), "a zip archive of idioms.csv"),
        (archive(**{"word/document.xml": ""}), "a Word document"),
        (gzip.compress("画蛇添足".encode(), mtime=0)[:-9], "not a readable file"),
        (b"PAR1\x15\x04", "Parquet"),
        (b"\x80\x04\x95\x10\0\0\0\0", "a binary file"),
        ('<?xml version="1.0"?>\n<idioms>\n<idiom>画蛇添足</idiom>\n</idioms>', "XML"),
        ("<!DOCTYPE html>\n<p>画蛇添足</p>", "a web page"),
        ("INSERT INTO idioms VALUES (1,'画蛇添足','overdo it');", "SQL"),
        ('const idioms = [\n"画蛇添足",\n]', "JavaScript"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_another_kind_of_file_is_named(listing_of, content, kind):
    with pytest.raises(InputError, match=kind):
        listing_of(content)


@pytest.mark.parametrize(
    ("forms", "encoding", "language"),
    [
        ("画蛇添足 守株待兔", "gbk", "zh"),
        ("畫蛇添足 對牛彈琴", "big5", "zh"),
        ("一石二鳥 十人十色 自業自得", "shift_jis", "ja"),
        ("一石二鳥 十人十色 自業自得", "euc_jp", "ja"),
        ("일석이조 유비무환 동문서답", "euc_kr", "ko"),
        ("喜怒哀楽 起承転結", "utf-8", "ja"),
        ("一石二鳥", "utf-8", "zh"),
    ],
)
def test_language_and_encoding_are_told_together(listing_of, forms, encoding, language):
    items = listing_of("".join(f"{form},some words\n" for form in forms.split()).encode(encoding)).items
    assert [(item.form, item.language) for item in items] == [(form, language) for form in forms.split()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "Errata;;\n\nIdiom;Old;NEW\n画蛇添足;'=a\n"),
        ("a.txt", "idiom\told\tnew\n画蛇添足\t=a\t\n"),
        ("a.json", '[{"Idiom": "画蛇添足", "old": "=a", "new": null}]'),
    ],
)
def test_the_records_of_any_table(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-16")
    assert [cells for _, cells in read_records(SourceFile(tmp_path / name))] == [
        {"idiom": "画蛇添足", "old": "=a", "new": ""}
    ]


@pytest.mark.parametrize(("module", "suffix"), [(gzip, "gz"), (bz2, "bz2"), (lzma, "xz"), (pyzstd, "zst")])
def test_a_compressed_file_is_read_as_what_it_holds(dataset, bring, module, suffix):
    bring(module.compress('{"idiom": "画蛇添足", "en": "overdo it"}\n'.encode()), f"list.jsonl.{suffix}")
    assert [(entry.source, *entry.translations) for entry in dataset.read(ENTRIES)] == [("list", "overdo it")]


def test_a_file_that_unpacks_past_the_limit_is_refused(listing_of, monkeypatch):
    monkeypatch.setattr("idiomkit.formats.source_file.MAX_FILE_BYTES", 1_000)
    with pytest.raises(InputError, match="past the limit"):
        listing_of(gzip.compress("画蛇添足\n".encode() * 1_000), "list.txt.gz")
