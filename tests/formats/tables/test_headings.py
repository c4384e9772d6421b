import pytest

BOTH = ["画蛇添足 | overdo it", "守株待兔 | wait idly"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# 成语笔记\n## 画蛇添足\noverdo it\n## 2. 守株待兔\nwait idly\n## Sources\nA book", BOTH),
        ("## 画蛇添足 - overdo it\n## 守株待兔: wait idly", BOTH),
        ("## 画蛇添足\n## 守株待兔", ["画蛇添足", "守株待兔"]),
        (
            "## 画蛇添足 (huà shé tiān zú)\n### Meaning\n- overdo it\n- gild it\n### Examples\n"
            "> 你这是画蛇添足。\n> Nǐ zhè shì huàshétiānzú.\n\n> You overdo it.\n### Nuance\nNegative.",
            [
                "画蛇添足 | overdo it | gild it | reading=huà shé tiān zú | "
                "examples=你这是画蛇添足。 > You overdo it."
            ],
        ),
        (
            "## 猫に小判\n**English**: wasted\n**例文**: 彼には猫に小判だ。\n"
            "Kare ni wa neko ni koban da.\nNo use.",
            ["猫に小判 | wasted | language=ja | examples=彼には猫に小判だ。 > No use."],
        ),
        # Titles of lists, which only look like idioms
        ("# 动物成语\nOf animals\n- **画蛇添足**: overdo it\n# 农事成语\n- 守株待兔: wait idly", BOTH),
        ("# 常用成语\n1,画蛇添足,overdo it\n# 农事成语\n2,守株待兔,wait idly", BOTH),
        ("画蛇添足\n守株待兔\n亡羊补牢\n# 对牛弹琴\n# 一心一意", ["画蛇添足", "守株待兔", "亡羊补牢"]),
        ("# 学习谚语\n熟能生巧。\n欲速则不达。", ["熟能生巧", "欲速则不达"]),
    ],
)
def test_a_heading_is_an_idiom_unless_it_heads_others(gist, text, expected):
    assert gist(text, "notes.md") == expected
