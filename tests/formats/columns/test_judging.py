"""Columns are known by their cells. The tables have the shapes of public lists."""

import pytest

from idiomkit.errors import InputError

SNAKE = "画蛇添足 | overdo it"
READ = f"{SNAKE} | reading=huà shé tiān zú"
BIRDS = "一石二鳥 | two birds"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        # Readings, in any style
        ("画蛇添足,huà shé tiān zú,overdo it", READ),
        ("huàshé-tiānzú,画蛇添足,overdo it", f"{SNAKE} | reading=huàshé tiānzú"),
        ("画蛇添足,hua4she2tian1zu2,overdo it", f"{SNAKE} | reading=hua4she2tian1zu2"),
        ("画蛇添足,HuaSheTianZu,overdo it", f"{SNAKE} | reading=HuaSheTianZu"),
        (
            "畫蛇添足,ㄏㄨㄚˋ ㄕㄜˊ ㄊㄧㄢ ㄗㄨˊ,overdo it",
            "畫蛇添足 | overdo it | reading=ㄏㄨㄚˋ ㄕㄜˊ ㄊㄧㄢ ㄗㄨˊ",
        ),
        ("画蛇添足,waak6 se4 tim1 zuk1,overdo it", f"{SNAKE} | reading=waak6 se4 tim1 zuk1"),
        ("一石二鳥,isseki nichō,two birds", f"{BIRDS} | reading=isseki nichō | language=ja"),
        (
            "いっせきにちょう,一石二鳥,isseki nichou,two birds",
            f"{BIRDS} | reading=いっせきにちょう | language=ja",
        ),
        ("一石二鳥,일석이조,two birds", "일석이조 | two birds | reading=一石二鳥 | language=ko"),
        ("일석이조,ilseogijo,two birds", "일석이조 | two birds | reading=ilseogijo | language=ko"),
        ("idiom,translation\n画蛇添足,huà shé tiān zú", "画蛇添足 | reading=huà shé tiān zú"),
        # What is Latin, and no translation
        ("画蛇添足,hstz,overdo it", SNAKE),
        ("铁案如山,tars,beyond doubt", "铁案如山 | beyond doubt"),
        ("画蛇添足,H S T Z,overdo it", SNAKE),
        ("CY-001,画蛇添足,overdo it,HSK 6,https://example.org/a,a.mp3,2 Jan 2026,TRUE", SNAKE),
        ("画蛇添足,idiom,overdo it", SNAKE),
        ("画蛇添足,lit. draw a snake with feet,overdo it", f"{SNAKE} | literal=draw a snake with feet"),
        ("画蛇添足,overdo it,The speech was fine until he kept going.", SNAKE),
        (
            "画蛇添足,overdo it,To spoil a thing by adding to it.",
            f"{SNAKE} | To spoil a thing by adding to it.",
        ),
        # Spellings, definitions and sentences
        ("画蛇添足,畫蛇添足,overdo it", f"{SNAKE} | spellings=畫蛇添足"),
        ("traditional,simplified,english\n畫蛇添足,画蛇添足,overdo it", f"{SNAKE} | spellings=畫蛇添足"),
        ("动物,画蛇添足,比喻多此一举,overdo it", SNAKE),
        ("成语,释义,英文\n画蛇添足,比喻多此一举,overdo it", f"{SNAKE} | note=比喻多此一举"),
        (
            "id,kanji,hiragana,meaning\n1,一期一会,いちごいちえ,一度だけ出会うこと。",
            "一期一会 | reading=いちごいちえ | language=ja | note=一度だけ出会うこと。",
        ),
        (
            "画蛇添足,别再画蛇添足了。,Do not overdo it.",
            "画蛇添足 | examples=别再画蛇添足了。 > Do not overdo it.",
        ),
        (
            "idiom,zh,en\n画蛇添足,别再画蛇添足了。,Do not overdo it.",
            "画蛇添足 | examples=别再画蛇添足了。 > Do not overdo it.",
        ),
        (
            "idiom,example,meaning\n画蛇添足,别再～了。,You do too much.",
            "画蛇添足 | You do too much. | examples=别再～了。",
        ),
        (
            "chinese,meaning,translation,explanation,example,example_translation\n"
            "画蛇添足,比喻多此一举。,overdo it,From a contest.,别再画蛇添足了。,Do not.",
            f"{SNAKE} | examples=别再画蛇添足了。 > Do not. | note=比喻多此一举。; From a contest.",
        ),
        (
            "english,source,idiom\n"
            "He overdid it again at the meeting on Monday.,他周一又画蛇添足了。,画蛇添足",
            "画蛇添足 | examples=他周一又画蛇添足了。 > He overdid it again at the meeting on Monday.",
        ),
        (
            "idiom,english,example\n"
            "画蛇添足,Said of someone who has spoilt a thing by adding to it.,别再～了。",
            "画蛇添足 | Said of someone who has spoilt a thing by adding to it. | examples=别再～了。",
        ),
        ("一石二鳥,それは一石二鳥だ。", "一石二鳥 | language=ja | examples=それは一石二鳥だ。"),
        ("word,explanation\n画蛇添足,overdo it", SNAKE),
        (
            "Chengyu,Literal Meaning,Figurative Meaning\n画蛇添足,add feet,overdo it",
            f"{SNAKE} | literal=add feet",
        ),
        (
            "成语,近义词,出处,分类,English equivalent\n画蛇添足,多此一举,《战国策》,动物、寓言,overdo it",
            f"{SNAKE} | citation=《战国策》 | tags=动物 + 寓言",
        ),
        ("source,target\n画蛇添足,overdo it", SNAKE),
        ("名称,内容\n画蛇添足,overdo it", SNAKE),
        # Numbers
        ("画蛇添足\thua she tian zu\t120", "画蛇添足 | reading=hua she tian zu | frequency=120"),
        ("画蛇添足,overdo it,6", SNAKE),
        # Machines
        (
            "idiom,English,Bing,GPT-4\n画蛇添足,overdo it,add feet,gild",
            f"{SNAKE} | machine=bing: add feet, gpt-4: gild",
        ),
        ("idiom,translation,system\n画蛇添足,add feet,Marian", "画蛇添足 | machine=marian: add feet"),
        # Other targets
        ("画蛇添足,vẽ rắn thêm chân cho thừa", "画蛇添足 | vẽ rắn thêm chân cho thừa | target=vi"),
        ("成语,法语\n画蛇添足,en faire trop", "画蛇添足 | en faire trop | target=fr"),
        ("idiom,meaning_de\n画蛇添足,übertreiben", "画蛇添足 | übertreiben | target=de"),
        ("成语,意味\n画蛇添足,余計なことをする", "画蛇添足 | 余計なことをする | target=ja"),
        ("idiom,translation,target\n画蛇添足,en faire trop,fr", "画蛇添足 | en faire trop | target=fr"),
    ],
)
def test_a_column_is_read_as_what_it_holds(gist, content, expected):
    assert gist(content, "list.csv") == [expected]


def test_a_table_may_have_a_column_for_each_target(gist):
    content = "Chinese,English,Français,Japanese\n画蛇添足,overdo it,en faire trop,蛇足\n守株待兔,wait,,"
    assert gist(content, "list.csv") == [
        SNAKE,
        "画蛇添足 | en faire trop | target=fr",
        "画蛇添足 | 蛇足 | target=ja",
        "守株待兔 | wait",
    ]


def test_a_few_words_that_many_idioms_share_are_no_translations(gist):
    idioms = ["画蛇添足", "守株待兔", "对牛弹琴", "亡羊补牢", "一心一意", "半途而废"]
    content = "\n".join(f"{idiom},{'animals' if row < 4 else 'work'}" for row, idiom in enumerate(idioms))
    assert gist(content, "list.csv") == idioms


def test_a_reading_in_kana_marks_a_japanese_row_among_chinese_ones(listing_of):
    content = "画蛇添足,huà shé tiān zú\n守株待兔,shǒu zhū dài tù\n一石二鳥,いっせきにちょう"
    assert [item.language for item in listing_of(content, "list.csv").items] == ["zh", "zh", "ja"]


def test_a_rank_is_no_frequency_whatever_its_name(gist):
    assert (
        gist("Frequency,Chinese\n1,画蛇添足\n2,守株待兔\n3,对牛弹琴\n4,亡羊补牢", "list.csv")[0] == "画蛇添足"
    )


def test_sentences_in_lower_case_are_known_by_their_lengths(gist):
    rows = (
        f"{'and then ' * count}he overdid it,画蛇添足,{'然后' * count}他画蛇添足了" for count in range(1, 12)
    )
    assert all(line.startswith("画蛇添足 | examples=") for line in gist("\n".join(rows), "list.csv"))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (
            "画蛇添足,matar dos pájaros de un tiro",
            {"target": "es"},
            "画蛇添足 | matar dos pájaros de un tiro | target=es",
        ),
        (
            "画蛇添足,overdo it,en faire beaucoup trop",
            {"target": "fr"},
            "画蛇添足 | en faire beaucoup trop | target=fr",
        ),
        ("画蛇添足,比喻多此一举。", {"target": "zh"}, "画蛇添足 | 比喻多此一举。 | target=zh"),
        ("画蛇添足,overdo it", {"translation_columns": ("None",)}, "画蛇添足"),
        ("画蛇添足,hstz,overdo it", {"translation_columns": ("2",)}, "画蛇添足 | hstz"),
        ("千里之行，始于足下。,start small", {"idiom_column": "1"}, "千里之行，始于足下 | start small"),
        ("一石二鳥,two birds", {"language": "ja"}, f"{BIRDS} | language=ja"),
    ],
)
def test_the_user_has_the_last_word(gist, content, options, expected):
    assert gist(content, "list.csv", **options) == [expected]


@pytest.mark.parametrize(
    ("content", "options", "question"),
    [
        ("idiom,x,y\n画蛇添足,overdo it,checked twice", {}, r'"x" \(overdo it\), "y" \(checked twice\)'),
        ("画蛇添足," + "The minister said so on Monday " * 5 + "too.", {}, "--translation-column"),
        ("画蛇添足,Hua She", {}, "could be in column 2"),
        ("idiom,reason\n画蛇添足,The story does not state the cost.", {}, 'could be in "reason"'),
        ("一期一会\n温故知新\n弱肉強食", {}, "may be Chinese or Japanese"),
        ("画蛇添足,add feet,,gild it\n守株待兔,wait,check this,sit idly", {}, "could be in column 2"),
        (
            "idiom,english\n" + "画蛇添足,He overdid it again at the meeting on Monday.\n" * 3,
            {},
            "translate sentences",
        ),
        ("他又画蛇添足了。,He overdid it again.\n天晴了。,It cleared up.", {}, "no idiom column"),
        ("画蛇添足,matar dos pájaros de un tiro", {}, "may be Spanish.*--target es"),
        ("画蛇添足,spoil it by adding too much", {"target": "fr"}, "looks English, not French"),
        ("一石二鳥,一つの行為で二つの利益を得ること", {}, "may be Chinese or Japanese"),
        ("idiom,english\n画蛇添足,a\n" + "A画蛇添足,b\n" * 11, {}, "11 of its 12 rows"),
    ],
)
def test_weak_evidence_gets_a_question(listing_of, content, options, question):
    with pytest.raises(InputError, match=question):
        listing_of(content, "list.csv", **options)


def test_the_summary_accounts_for_every_row_and_column(listing_of):
    content = "# mine\n常用成语表\nNo.,成语,英文,x\n1,画蛇添足,overdo it,hstz\nNo.,成语,英文,x\n"
    assert listing_of(content, "list.csv").notes == [
        "Passed over 1 comment.",
        'Took 1 row as a title: row 2 ("常用成语表").',
        "Took row 3 as the header, and 1 more like it.",
        'Chinese idioms from "成语"; English translations from "英文"; not read: "No." (number), "x" (code).',
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("画蛇添足,overdo it,HSK6,idiom", [SNAKE]),
        (
            "유비무환,HSK6,idiom\n동문서답,HSK6,idiom\n자업자득,HSK6,idiom",
            [f"{form} | language=ko" for form in ("유비무환", "동문서답", "자업자득")],
        ),
        ("吹牛,brag\n画蛇添足,overdo it", ["吹牛 | brag", SNAKE]),
        ("画蛇添足\n守株待兔\n意思\n亡羊补牢", ["画蛇添足", "守株待兔", "意思", "亡羊补牢"]),
        ("画蛇添足\n守株待兔,wait\n亡羊补牢,mend", ["画蛇添足", "守株待兔 | wait", "亡羊补牢 | mend"]),
        (
            "A画蛇添足,overdo it\n守株待兔,wait\n亡羊补牢,mend",
            ["守株待兔 | wait", "亡羊补牢 | mend", "refused row 1"],
        ),
    ],
)
def test_data_is_not_taken_for_a_header_or_a_title(gist, content, expected):
    assert gist(content, "list.csv") == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "学习,熟能生巧。,Practice makes perfect.\n学习,欲速则不达。,Haste makes waste.",
            "熟能生巧 | Practice makes perfect.",
        ),
        ("티끌 모아 태산.,Every little helps.", "티끌 모아 태산 | Every little helps. | language=ko"),
        (
            "画蛇添足,《战国策》：“画蛇添足也。”,别画蛇添足了。",
            "画蛇添足 | examples=别画蛇添足了。 | citation=《战国策》：“画蛇添足也。”",
        ),
        ("word,source\n画蛇添足,楚人画蛇添足而亡其酒。", "画蛇添足 | citation=楚人画蛇添足而亡其酒。"),
        (
            "idiom,example,example_kana\n猫に小判,彼には猫に小判だ。,かれにはねこにこばんだ。",
            "猫に小判 | language=ja | examples=彼には猫に小判だ。",
        ),
        (
            "idiom,example,example 2\n그림의 떡,그건 그림의 떡이에요.,geugeon geurimui tteogieyo.",
            "그림의 떡 | language=ko | examples=그건 그림의 떡이에요.",
        ),
        ("유비무환有備無患,be ready", "유비무환 | be ready | reading=有備無患 | language=ko"),
        (
            "一人相撲ひとりずもう\n十人十色じゅうにんといろ\n温故知新おんこちしん",
            "一人相撲 | reading=ひとりずもう | language=ja",
        ),
        ("一朝一夕にはいかない\n猫に小判", "一朝一夕にはいかない | language=ja"),
        (
            "画蛇添足,别画蛇添足了。,huà shé tiān zú",
            "画蛇添足 | reading=huà shé tiān zú | examples=别画蛇添足了。",
        ),
        ("一言难/難尽,long story", "一言难尽 | long story"),
    ],
)
def test_the_first_row_of_lists_that_are_easy_to_misread(gist, content, expected):
    assert gist(content, "list.csv")[0] == expected


@pytest.mark.parametrize("gap", [" ", "\t", ","])
@pytest.mark.parametrize("more", ["", "猫に小判\n花より団子\n鬼に金棒\n油を売る\n"])
def test_each_row_of_a_mixed_list_has_its_own_language(listing_of, gap, more):
    rows = ["对牛弹琴", "猿も木から落ちる", "臨機応変", "一石二鳥（いっせきにちょう）", *more.split()]
    listing = listing_of("".join(f"{row}{gap}some words\n" for row in rows))
    assert [item.language for item in listing.items] == ["zh"] + ["ja"] * (len(rows) - 1)


@pytest.mark.parametrize("header", ["", "idiom,english\n", "a,b,,\n"])
@pytest.mark.parametrize("stray", [",Checked by me", ",,Checked by me", ',"a" b', ',"unclosed'])
def test_a_stray_cell_or_quote_costs_only_its_row(listing_of, header, stray):
    rows = [f"画蛇添{chr(0x4E00 + row)},overdo it {row} times" for row in range(30)]
    rows[20] += stray
    listing = listing_of(header + "\n".join(rows), "list.csv")
    assert [place for place, _ in listing.refused] == [f"row {21 + bool(header)}"]
    assert len(listing.items) == 29 and all(len(item.translations) == 1 for item in listing.items)
