"""Counts in messages and reports."""


def counted(count: int, one: str, many: str = "") -> str:
    """As in "1 page" and "1,200 pages". `many` is for a plural that is not `one` with an s."""
    return f"{count:,} {one if count == 1 else many or one + 's'}"
