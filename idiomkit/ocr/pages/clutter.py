"""Whiten rules, borders, pictures, and all that is not near a letter. Lengths are in letter heights."""

import cv2
import numpy as np

from idiomkit.ocr.pages.marks import LOWEST_LETTER, WIDEST_LETTERS, Chosen, Grey, Marks, grown, ink_of

RULE = 5  # no stroke of print is this tall, or twice as long
RULE_THICKNESS = 0.3
SHORTEST_REMAINS = 2.0  # of a rule
UNDERLINE_THICKNESS = 0.45
WIDEST_THIN_WORD = 14.0
TALLEST_STEM = 2.4
TALLEST_PRINT = 7.0
WIDEST_PRINT = 26.0
SHORTEST_DASH = 0.33
DASH_SHAPE = 1.45  # times as wide as high, at least
PUNCTUATION_REACH = (-0.65, -0.7, 1.25, 0.35)  # from a letter's left, top, right and bottom
GRID = 0.4  # the side of a square in which small marks are counted
NEIGHBOURHOOD = (5, 3)  # squares across and down
MOST_DUST = 2  # marks in a neighbourhood


def without_clutter(grey: Grey, size: float) -> Grey:
    rules = _rules(grey, size)
    grey = np.where(rules, np.uint8(255), grey)
    marks = Marks.of(ink_of(grey))
    is_picture = (marks.height > TALLEST_PRINT * size) | (marks.width > WIDEST_PRINT * size)
    may_be_print = ~is_picture & ~_crooked_rules(marks, rules, size)
    is_letter = may_be_print & (marks.length > LOWEST_LETTER * size)
    is_letter |= _in_groups(marks, may_be_print & ~is_letter, size)

    near_letter = np.zeros(grey.shape, np.uint8)
    reaches = marks.boxes[is_letter] + np.array(PUNCTUATION_REACH) * size
    for left, top, right, bottom in np.maximum(reaches, 0).astype(int):
        near_letter[top:bottom, left:right] = 1
    is_near_letter = near_letter[marks.y.astype(int), marks.x.astype(int)] > 0
    is_dash = (marks.width > SHORTEST_DASH * size) & (marks.width > DASH_SHAPE * marks.height)
    is_print = may_be_print & (is_dash | is_near_letter)

    # Each mark takes its grey halo with it.
    shown = (near_letter > 0) | (grown(marks.mask(is_print), 2) > 0)
    hidden = grown(marks.mask(~is_print), 2) > 0
    return np.where(shown & ~hidden, grey, np.uint8(255))


def _rules(grey: Grey, size: float) -> Grey:
    """An image that is 1 on long straight strokes, so that letters which touch one can come free."""
    ink = ink_of(grey).view(np.uint8)
    length = round(RULE * size) | 1
    across = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((1, 2 * length - 1), np.uint8))
    down = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((length, 1), np.uint8))
    return grown(cv2.max(across, down))


def _crooked_rules(marks: Marks, straight: Grey, size: float) -> Chosen:
    """What is left of a bent or worn rule is thin, and flat, upright or next to the straight part."""
    is_thin = marks.area < RULE_THICKNESS * size * (marks.width + marks.height)
    touches_rule = np.isin(np.arange(len(marks.area)) + 1, marks.labels[grown(straight) > 0])
    is_remains = is_thin & touches_rule & (marks.length > SHORTEST_REMAINS * size)
    is_flat = (marks.width > WIDEST_LETTERS * size) & (marks.area < UNDERLINE_THICKNESS * size * marks.width)
    is_no_word = (marks.width > WIDEST_THIN_WORD * size) | (marks.height < LOWEST_LETTER * size)
    is_upright = (marks.height > TALLEST_STEM * size) & (marks.width < RULE_THICKNESS * size)
    return is_remains | (is_flat & is_no_word) | is_upright


def _in_groups(marks: Marks, is_small: Chosen, size: float) -> Chosen:
    """Dust falls singly; several small marks together are dots or a worn, thin character."""
    rows = (marks.y[is_small] / (GRID * size)).astype(int)
    columns = (marks.x[is_small] / (GRID * size)).astype(int)
    counts = np.zeros(np.array(marks.labels.shape) // int(GRID * size) + 1, np.float32)
    np.add.at(counts, (rows, columns), 1)
    around = cv2.boxFilter(counts, -1, NEIGHBOURHOOD, normalize=False)
    is_grouped = np.zeros_like(is_small)
    is_grouped[is_small] = around[rows, columns].round() > MOST_DUST
    return is_grouped
