"""RapidOCR's two models: the detector maps where lines run, and the recogniser reads one.

RapidOCR's own pipeline detects at full size, which takes ten times as long, and keeps only the best
character at each place, while the repairs need the runners-up. So this module runs the models itself.
"""

import re
from functools import cache

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from idiomkit.errors import MissingError
from idiomkit.languages.lexicon import package_file
from idiomkit.ocr.pages.flattening import Middles
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.preparing import resize
from idiomkit.ocr.readers.lines import Line, Odds, Recognised

MAP_LETTER = 7  # pixels; the height of a letter as the detector sees it
HEIGHT = 48  # pixels, fixed by the model
LETTER_WIDTH = 17  # pixels across for each letter height, in type of ordinary width
KEEP_ODDS_UNDER = 0.99  # the probability of a character, under which its runners-up are kept
LEAST_ODDS_KEPT = 0.005
_LATIN_PAIR = re.compile("[A-Za-zà-ǜ]{2}")


@cache
def _model(kind: str) -> onnxruntime.InferenceSession:
    """One of the models, which threads may share."""
    models = sorted(package_file("rapidocr", "models").glob(f"*_{kind}_*.onnx"))
    if not models:
        raise MissingError("RapidOCR's models are missing. Run: pip install --force-reinstall rapidocr")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would remember a plan for every size of image
    options.enable_cpu_mem_arena = kind == "rec"  # an arena keeps the memory of the largest page
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(models[-1]), options, providers=["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    """The recogniser's signs. The first is the blank."""
    signs = _model("rec").get_modelmeta().custom_metadata_map["character"]
    return ["", *signs.rstrip("\n").split("\n"), " "]


def load_models(*, recogniser: bool) -> None:
    _model("det")
    if recogniser:
        _alphabet()


def _run(kind: str, grey: Grey) -> NDArray[np.float32]:
    batch = np.repeat(grey[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    return np.asarray(_model(kind).run(None, {_model(kind).get_inputs()[0].name: batch})[0][0])


def find_middles(grey: Grey, size: float) -> Middles:
    """A small map of the page that is near 1 along the middle of each line of text."""
    down, across = (max(1, round(side * MAP_LETTER / size / 32)) * 32 / side for side in grey.shape)
    return np.asarray(_run("det", resize(grey, across, down))[0])


def read_line(grey: Grey, size: float) -> Recognised:
    """Read the image of one line whose letters are `size` pixels tall."""
    alphabet = _alphabet()
    kept = _without_wide_spaces(grey, size)
    scaled = resize(grey[:, kept], max(LETTER_WIDTH / size, 16 / len(kept)), HEIGHT / len(grey))
    frames = _run("rec", scaled)
    best = frames.argmax(axis=1)
    top = frames[np.arange(len(frames)), best]

    line, places = Line(text=""), list[float]()
    starts = np.flatnonzero(np.diff(best, prepend=-1)).tolist()
    for start, end in zip(starts, [*starts[1:], len(best)], strict=True):
        char, at = alphabet[best[start]], len(line.text)
        if not char:
            beside = {"", alphabet[best[start - 1]], alphabet[best[end % len(best)]]}
            weakest = start + top[start:end].argmin()
            odds = _odds(frames[weakest], alphabet) if top[weakest] < 0.97 else {}
            if missed := {sign: p for sign, p in odds.items() if sign not in beside and p > 0.03}:
                line.missed[at] = missed
        elif char != " " or line.text[-1:].strip():
            x = float(kept[int((start + end) / 2 * len(kept) / len(frames))])
            if places and _is_space(line.text[-1] + char, grey[:, int(places[-1]) : int(x)], size):
                line.text, at = line.text + " ", at + 1
                places.append((x + places[-1]) / 2)
            peak = start + top[start:end].argmax()
            if top[peak] < KEEP_ODDS_UNDER:
                line.unsure[at] = _odds(frames[peak], alphabet)
            line.text += char
            places.append(x)
    line.text = line.text.rstrip(" ")
    return Recognised(line, places[: len(line.text)])


def _without_wide_spaces(grey: Grey, size: float) -> NDArray[np.intp]:
    """The pixel columns to read. The time goes by width, and justified lines are much space."""
    inked = np.asarray(grey.min(axis=0) < 200)
    near = np.convolve(inked, np.ones(int(0.8 * size) | 1), "full")[int(0.8 * size) // 2 :][: len(inked)]
    return np.flatnonzero(near) if inked.any() else np.arange(len(inked))


def _is_space(pair: str, between: Grey, size: float) -> bool:
    """True if two letters, read without a space between them, stand too far apart for one word."""
    if not pair.isalnum() or between.shape[1] < 1.6 * size:
        return False
    return bool(np.sum(between.min(axis=0) > 175) > (0.9 if _LATIN_PAIR.fullmatch(pair) else 1.3) * size)


def _odds(frame: NDArray[np.float32], alphabet: list[str]) -> Odds:
    likely = np.flatnonzero(frame >= min(LEAST_ODDS_KEPT, frame.max()))
    return {alphabet[i]: round(float(frame[i]), 3) for i in sorted(likely, key=lambda i: -frame[i])[:6]}
