"""The pages of image files, PDFs and folders, in reading order."""

import ctypes
import hashlib
import os
import re
import sys
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageOps, UnidentifiedImageError
from pillow_heif import register_heif_opener

from idiomkit.errors import InputError, UsageError
from idiomkit.languages.script import is_cjk
from idiomkit.ocr.pages.marks import Grey
from idiomkit.ocr.pages.preparing import WORKING_SIDE, resize

SUFFIXES: tuple[str, ...] = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".pdf", ".bmp", ".webp", ".jp2")
SUFFIXES += (".heic", ".heif", ".avif", ".djvu", ".djv")  # DjVu only to say how it is converted
FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "JPEG2000", "AVIF", "HEIF")
MAX_PIXELS = 150_000_000  # A3 at 600 dpi has 70 million
MAX_PAGES = 20_000  # in one file
MAX_CHARACTERS = 50_000  # in the text layer of a page
MAX_STRETCH = 4  # a file whose two resolutions differ more states them wrongly
PDF_SIDE = 2800  # pixels, for a PDF page that is not one scanned picture
_DJVU_START = b"AT&TFORM"
_ITALIC_FLAG = 0x40  # of a PDF's font descriptor
_LEAST_SLANT = 0.1  # of upright type that a PDF shears to make it italic

register_heif_opener()


class Unreadable(Exception):
    """A file or page cannot be read. The message gives the cause and the next step."""


@dataclass(frozen=True)
class ScanPage:
    path: Path
    index: int
    digest: str  # of the file
    place: str  # as people name it: "book.pdf page 12"
    fault: str = ""  # why the file cannot be opened
    known_as: str = ""  # the key of the stored page that it shows

    @property
    def scan(self) -> str:
        return f"{self.digest[:16]}/{self.index + 1}"

    @property
    def key(self) -> str:
        """The page's id, which it has from its first scan."""
        return self.known_as or self.scan


class Character(NamedTuple):
    """One of a PDF's text layer, with the box of its ink in the picture of the page."""

    char: str
    box: tuple[int, int, int, int]
    italic: bool = False


class Scan(NamedTuple):
    grey: Grey
    characters: Sequence[Character] = ()


def natural_order(name: str) -> list[str | int]:
    """A sort key that puts page-2 before page-10."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split(r"(\d+)", name.casefold()))]


def list_pages(paths: Iterable[Path]) -> list[ScanPage]:
    """Every page of the files and folders. A file that will not open counts as one page, with its fault."""
    pages: list[ScanPage] = []
    for digest, (path, name) in _distinct_files(paths).items():
        try:
            count = _count_pages(path)
        except Unreadable as error:
            pages.append(ScanPage(path, 0, digest, name, str(error)))
            continue
        numbered = count > 1 or _is_pdf(path)
        pages += (
            ScanPage(path, index, digest, f"{name} page {index + 1}" if numbered else name)
            for index in range(count)
        )
    return pages


def page_numbers(ranges: str, count: int) -> list[int]:
    """The numbers, from 1 to `count`, that a text such as "3,7-12,40-" names."""
    chosen: set[int] = set()
    for part in ranges.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,9})?\s*([-–])?\s*([0-9]{1,9})?\s*", part)
        if not match or not (match[1] or match[3]) or (match[3] and not match[2]):
            raise UsageError(f'"{ranges}" is not a list of pages. Write it like 3,7-12,40-.')
        first = int(match[1] or 1)
        last = int(match[3] or max(count, first)) if match[2] else first
        if not 1 <= first <= last or first > count:
            raise UsageError(f'The scans have pages 1 to {count}, so "{part.strip()}" names none of them.')
        chosen.update(range(first, min(last, count) + 1))
    return sorted(chosen)


def load_page(page: ScanPage) -> Scan:
    """The page in grey with square pixels, turned as its EXIF data or the PDF says."""
    if _is_pdf(page.path):
        with _open_pdf(page.path) as document:
            return _render(document[page.index])
    with _open_image(page.path) as image:
        image.seek(page.index)
        _check_size(*image.size)
        image.draft("L", (WORKING_SIDE, WORKING_SIDE))
        across, down = map(float, image.info.get("dpi") or (1, 1))
        stretch = across / down if 0 < across <= MAX_STRETCH * down <= MAX_STRETCH**2 * across else 1
        upright = ImageOps.exif_transpose(image)
        grey = _grey(upright)
        if abs(stretch - 1) < 0.02:
            return Scan(grey)
        stretch = stretch if upright.size == image.size else 1 / stretch
        scale = min(max(1, 1 / stretch), WORKING_SIDE / max(grey.shape[1], stretch * len(grey)))
        return Scan(resize(grey, scale, scale * stretch))


def _visible_files(folder: Path) -> list[str]:
    names = (found.relative_to(folder).as_posix() for found in folder.rglob("*") if found.is_file())
    visible = (name for name in names if not any(part.startswith(".") for part in name.split("/")))
    return sorted(visible, key=natural_order)


def passed_over(paths: Iterable[Path]) -> list[str]:
    """The files in these folders whose names are not those of scans."""
    names = (name for path in paths if path.is_dir() for name in _visible_files(path))
    return [name for name in names if not name.lower().endswith(SUFFIXES)]


def _files(paths: Iterable[Path]) -> Iterator[tuple[Path, str]]:
    for path in paths:
        if path.is_file():
            yield path, path.name
        elif path.is_dir():
            names = [name for name in _visible_files(path) if name.lower().endswith(SUFFIXES)]
            if not names:
                raise InputError(f"{path} holds no scans. Give PNG, JPEG, TIFF, HEIC or PDF files.")
            yield from ((path / name, name) for name in names)
        else:
            raise InputError(f"{path} is not a file or a folder. Check the path.")


def _distinct_files(paths: Iterable[Path]) -> dict[str, tuple[Path, str]]:
    """By digest, so that a copy counts once. Files of one name are told apart by their folders."""
    files: dict[str, tuple[Path, str]] = {}
    namesakes: dict[str, list[Path]] = defaultdict(list)
    for path, name in _files(paths):
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        if digest not in files:
            files[digest] = path, name
            namesakes[name].append(path.resolve())
    for digest, (path, name) in files.items():
        if len(namesakes[name]) > 1:
            files[digest] = path, path.resolve().relative_to(os.path.commonpath(namesakes[name])).as_posix()
    return files


def _starts_with(path: Path, start: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(start)) == start


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf" or _starts_with(path, b"%PDF-")


def _count_pages(path: Path) -> int:
    if not path.stat().st_size:
        raise Unreadable("the file is empty. Copy or scan it again.")
    if _starts_with(path, _DJVU_START) or path.suffix.lower() in (".djvu", ".djv"):
        raise Unreadable("DjVu is not read. Convert it with: ddjvu -format=pdf BOOK.djvu BOOK.pdf")
    if _is_pdf(path):
        with _open_pdf(path) as document:
            count = len(document)
    else:
        with _open_image(path) as image:
            # The further frames of a camera's JPEG are thumbnails, not pages.
            count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    if count > MAX_PAGES:
        raise Unreadable(f"the file has more than {MAX_PAGES:,} pages. Split it.")
    return count


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise Unreadable(_too_large(f"has {width:,} × {height:,} pixels, which "))


def _too_large(size: str = "") -> str:
    return f"the image {size}is past the limit of {MAX_PIXELS // 10**6} million pixels. Reduce it to 300 dpi."


@contextmanager
def _open_image(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            yield image
    except Image.DecompressionBombError as error:
        raise Unreadable(_too_large()) from error
    except UnidentifiedImageError as error:
        raise Unreadable("not a readable PNG, JPEG, TIFF or PDF file. Convert or scan it again.") from error
    except (OSError, SyntaxError, ValueError, EOFError, TypeError) as error:
        raise Unreadable(f"the image is damaged ({error}). Copy or scan it again.") from error


@contextmanager
def _open_pdf(path: Path) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(pdfium.PdfDocument(path)) as document:
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Unreadable("the PDF is encrypted. Save a copy without the password.") from error
        raise Unreadable("the PDF is damaged or cut short. Copy or download it again.") from error


def _render(page: pdfium.PdfPage) -> Scan:
    """Draw a page at the resolution of the scan in it: a PDF's stated page size is often arbitrary."""
    width, height = page.get_size()
    side, scanned = PDF_SIDE, False
    for picture in page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE]):
        pixels = picture.get_px_size()
        _check_size(*pixels)
        left, bottom, right, top = picture.get_bounds()
        if (right - left) * (top - bottom) > 0.8 * width * height:
            side, scanned = min(max(pixels), WORKING_SIDE) if max(pixels) > 2000 else side, True
    bitmap = page.render(scale=side / max(width, height, 1), grayscale=True)
    grey = _grey(bitmap.to_pil())
    if scanned and _has_hidden_text(page):
        return Scan(grey)
    return Scan(grey, list(_characters(page, bitmap.get_posconv(page))))


def _has_hidden_text(page: pdfium.PdfPage) -> bool:
    """True if the page's text is invisible or lies beneath a picture, as another program's OCR does."""
    drawn = list(page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_TEXT, pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
    return drawn[0].type == pdfium.raw.FPDF_PAGEOBJ_TEXT or any(
        pdfium.raw.FPDFTextObj_GetTextRenderMode(each) == pdfium.raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for each in drawn
    )


def _is_italic(text: pdfium.PdfTextPage, index: int) -> bool:
    name, flags, matrix = ctypes.create_string_buffer(128), ctypes.c_int(), pdfium.raw.FS_MATRIX()
    pdfium.raw.FPDFText_GetFontInfo(text, index, name, len(name), flags)
    pdfium.raw.FPDFText_GetMatrix(text, index, matrix)
    sheared = not matrix.b and abs(matrix.c) > _LEAST_SLANT * abs(matrix.d)
    return bool(flags.value & _ITALIC_FLAG or re.search(rb"Ital|Obli", name.value) or sheared)


def _characters(page: pdfium.PdfPage, pixels: pdfium.PdfPosConv) -> Iterator[Character]:
    with closing(page.get_textpage()) as text:
        in_word = italic = False
        for index in range(min(text.count_chars(), MAX_CHARACTERS)):
            left, bottom, right, top = text.get_charbox(index)
            xs, ys = zip(pixels.to_bitmap(left, top), pixels.to_bitmap(right, bottom), strict=True)
            code = pdfium.raw.FPDFText_GetUnicode(text, index)
            char = "-" if pdfium.raw.FPDFText_IsHyphen(text, index) else chr(min(code, sys.maxunicode))
            is_latin = char.isalpha() and not is_cjk(char)
            if is_latin and not in_word:  # asking once a word saves time
                italic = _is_italic(text, index)
            in_word = is_latin
            yield Character(char, (min(xs), min(ys), max(xs), max(ys)), italic and is_latin)


def _grey(image: Image.Image) -> Grey:
    if image.mode.startswith(("I", "F")):  # 16 bits and more, which Pillow would clip to white
        deep = np.asarray(image, np.float32)
        return (deep * (255 / max(float(deep.max()), 1e-6))).clip(0, 255).astype(np.uint8)
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return np.array(image.convert("L"))
