"""Letters that OCR mistakes for each other, and the readings that follow from them."""

from collections.abc import Iterator
from itertools import permutations

# PETCI (Tang, 2022), Appendix A: any letter of a group may be read as any other.
PETCI_GROUPS = ("aeos", "ilt", "rv")
SHAPE_GROUPS = ("ce", "co", "bh", "nu", "ft", "fl", "ij", "vy", "gq", "hn", "Il")

# What was read -> what may have been printed. "@" for "a" is from Appendix A too.
SYMBOLS = {
    "@": ("a",),
    "0": ("o",),
    "1": ("l", "i"),
    "5": ("s",),
    "$": ("s",),
    "|": ("l", "i"),
    "!": ("l", "i"),
    "¢": ("c", "e"),
    "€": ("e",),
    "£": ("f",),
}

# Letters that run together, or one that breaks in two.
LIGATURES = (("rn", "m"), ("in", "m"), ("cl", "d"), ("vv", "w"), ("li", "h"), ("ii", "u"), ("ri", "n"))


def _table() -> dict[str, tuple[str, ...]]:
    table = {read: list(printed) for read, printed in SYMBOLS.items()}
    for group in (*PETCI_GROUPS, *SHAPE_GROUPS, *LIGATURES):
        for read, printed in permutations(group, 2):
            table.setdefault(read, []).append(printed)
    return {read: tuple(printed) for read, printed in table.items()}


CONFUSIONS = _table()
"""What was read (one or two characters) -> what may have been printed."""


def variants(word: str) -> Iterator[str]:
    """Yield each spelling that is one known confusion away from `word`."""
    for start in range(len(word)):
        for end in range(start + 1, min(start + 2, len(word)) + 1):
            for printed in CONFUSIONS.get(word[start:end], ()):
                yield word[:start] + printed + word[end:]


# Chinese characters that differ by a stroke or less.
HAN_LOOK_ALIKES = (
    "己已巳", "晴睛", "自目白", "问间", "未末", "戊戌戍", "日曰", "土士", "人入八", "千干于", "天夭", "刺剌",
    "侯候", "祟崇", "茶荼", "盲肓", "灸炙", "折拆", "辨辩", "鸟乌", "兔免", "今令", "母毋", "治冶", "徒徙",
    "侍待", "拨拔", "壁璧", "赢嬴羸", "竽竿", "汩汨", "大太犬", "王玉", "刀刃力", "哀衰衷", "栗粟",
    "儿几", "岿归",
)  # fmt: skip
