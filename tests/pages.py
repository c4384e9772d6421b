"""Small dictionary pages as PDFs with a text layer, which are read in a moment."""

import re
from collections import Counter

import pypdfium2 as pdfium

from idiomkit.collectors.web.browser import chromium

_SAVED = Counter()  # by folder
PREFACE = "<p>Have a plan ready</p><p>Be confident</p>"  # all of which page B has too
PAGES = {
    "A": {
        "画蛇添足": "gild the lily; overdo it",
        "守株待兔": "wait for windfalls; trust to luck",
        "对牛弹琴": "cast pearls before swine; waste words",
        "手足无措": "be at a loss; helpless",
    },
    "B": {
        "三心二意": "be of two minds; half hearted",
        "半途而废": "give up halfway; leave unfinished",
        "胸有成竹": "have a plan ready; be confident",
        "自相矛盾": "contradict oneself; be inconsistent",
    },
    "C": {
        "井底之蛙": "a frog in a well; a narrow mind",
        "亡羊补牢": "mend the pen; better late than never",
        "杯弓蛇影": "be jumpy; start at shadows",
        "一石二鸟": "kill two birds with one stone; gain twice",
    },
}


def print_each(folder):
    """A PDF for each page, and one in larger type that stands for another scan: A.pdf, A2.pdf."""
    with chromium("") as browser:
        tab = browser.new_page()
        bodies = {"preface": PREFACE}
        for name, entries in PAGES.items():
            bodies[name] = "".join(f"<p>【{form}】{text}</p>" for form, text in entries.items())
        for name, lines in bodies.items():
            for stem, size in ((name, 12), (f"{name}2", 13)):
                tab.set_content(
                    f"<body lang=zh style='font: {size}pt/1.5 Noto Serif, Noto Serif CJK SC'>{lines}"
                )
                tab.pdf(path=folder / f"{stem}.pdf", width="150mm", height="70mm")
    return folder


def bind(printed, names, path):
    """Save those pages as one PDF. Its bytes differ from call to call, and not from run to run."""
    book = pdfium.PdfDocument.new()
    for name in names:
        book.import_pages(pdfium.PdfDocument(printed / f"{name}.pdf"))
    path.parent.mkdir(exist_ok=True)
    book.save(path)
    saved = re.sub(
        rb"(?<=/ID\[).*?(?=\])|(?<=D:)\d+", lambda found: re.sub(rb"\w", b"0", found[0]), path.read_bytes()
    )
    _SAVED[path.parent] += 1
    path.write_bytes(saved + b"%% %d\n" % _SAVED[path.parent])
    return path
