"""The books that `ocr_pages` draws: their styles, and the entries of the demo's page.

To redraw that page: python -m benchmarks.ocr_books idiomkit/demo/sample-scan.png
"""

import random
import sys
from collections.abc import Sequence

from benchmarks.ocr_pages import Item, Style, draw_book

STYLES = {
    "palatino": Style(
        headword="【{}】", label="{circled}", marker="例：", font="P052-Roman.otf", pinyin="[{}]",
        head_font="NotoSerifCJK-Bold.ttc", header="plain", bilevel=True,
    ),
    "traditional": Style(
        traditional=True, head_font="uming.ttc", chinese_font="ukai.ttc", head_size=1.25, columns=1, width=34,
        height=50, font="URWBookman-Light.otf", label="({n})", marker="▲", indent=2, header="foot", pixels=40,
    ),
    "learner": Style(
        font="LiberationSans-Regular.ttf", example_font="LiberationSans-Italic.ttf", example="{english}",
        pinyin="{}", indent=0, spacing=0.5, justify=False, header="plain", stop=".", pixels=28,
    ),
    "one-a-line": Style(
        sense_lines=True, divider="", own_line=True, justify=False, marker="e.g.", example="{english}",
        font="DejaVuSerif.ttf", head_font="ukai.ttc", head_size=1.3, width=50, pinyin="/{}/", pixels=30,
    ),
    "three-column": Style(
        columns=3, width=58, height=66, leading=1.22, indent=-2, label="{n})", marker="Ex.",
        headword="〔{}〕", font="LiberationSansNarrow-Regular.ttf", head_size=1, header="foot",
        pixels=30, wear=0.7,
    ),
    "typescript": Style(
        columns=1, width=46, font="LiberationMono-Regular.ttf", head_font="NotoSerifCJK-Regular.ttc",
        head_size=1, pinyin="{}", pinyin_first=True, label="{a}.", justify=False, indent=3, marker="*",
        leading=1.5, header="foot", wear=0.8, bilevel=True,
    ),
}  # fmt: skip

DEMO_STYLE = Style(
    height=46,
    width=46,
    pinyin="{}",
    marker="◇",
    example_font="LiberationSerif-Italic.ttf",
    pixels=31,
    wear=0.3,
)
DEMO_ITEMS = [
    Item("一石二鸟", ["kill two birds with one stone", "gain two ends by a single act"]),
    Item(
        "入乡随俗",
        ["follow the customs of the place you enter", "when in Rome, do as the Romans do"],
        "到了北方，我也入乡随俗。",
        "In the north I took up the local ways.",
    ),
    Item(
        "亡羊补牢",
        [
            "mend the fence after a sheep is lost",
            "act now to prevent a further loss",
            "better late than never",
        ],
    ),
    Item("井底之蛙", ["a frog at the bottom of a well", "someone who has seen little of the world"]),
    Item(
        "半途而废",
        ["give up halfway", "leave sth. unfinished"],
        "学外语不能半途而废。",
        "A language cannot be learned by halves.",
    ),
    Item(
        "对牛弹琴", ["play the lute to a cow", "talk to people who cannot understand", "waste one's breath"]
    ),
    Item("自相矛盾", ["set one's own spear against one's own shield", "contradict oneself"]),
    Item(
        "守株待兔",
        ["wait by a stump for another hare", "trust to luck instead of working"],
        "找工作不能守株待兔。",
        "A job will not come to those who only wait.",
    ),
    Item(
        "杯弓蛇影",
        ["take the reflection of a bow in one's cup for a snake", "be frightened by one's own imagination"],
    ),
    Item(
        "画蛇添足",
        ["draw a snake and add feet to it", "spoil sth. by adding what is not needed", "gild the lily"],
        "最后一段是画蛇添足。",
        "The last paragraph only weakens the essay.",
    ),
    Item("雪中送炭", ["send charcoal in snowy weather", "help sb. in the hour of need"]),
    Item("掩耳盗铃", ["cover one's ears while stealing a bell", "deceive nobody but oneself"]),
    Item(
        "塞翁失马",
        [
            "the old man at the frontier lost his horse",
            "a loss (or setback) may turn out to be a gain",
            "a blessing in disguise",
        ],
    ),
    Item(
        "熟能生巧",
        ["skill comes from long practice", "practice makes perfect"],
        "多写几遍，熟能生巧。",
        "Write it a few more times and it will come easily.",
    ),
]


def with_examples(entries: Sequence[dict], seed: int) -> list[Item]:
    """Items of PETCI records, a third of them with one of the demo's sentences as their example."""
    rng, examples = random.Random(seed), [item for item in DEMO_ITEMS if item.english]
    items = []
    for entry in entries:
        item, model = Item(entry["chinese"], entry["book"]), rng.choice(examples)
        if rng.random() < 1 / 3:
            item = item._replace(
                chinese=model.chinese.replace(model.headword, item.headword), english=model.english
            )
        items.append(item)
    return items


if __name__ == "__main__":
    (page,), _ = draw_book(DEMO_ITEMS, DEMO_STYLE)
    page.point(lambda grey: min(grey // 40 * 46 + 10, 240)).save(sys.argv[1], optimize=True)
