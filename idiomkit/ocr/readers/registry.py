"""Which readers read a book."""

from idiomkit.ocr.readers.picture import PictureReader
from idiomkit.ocr.readers.reader import LocalEngine, Reader
from idiomkit.ocr.readers.text_layer import TextLayerReader


def readers_for(engine: LocalEngine, language: str) -> list[Reader]:
    """The readers to try on each page, in order. Naming one engine leaves a PDF's own text aside."""
    picture = PictureReader(engine, language)
    return [TextLayerReader(language), picture] if engine == "both" else [picture]
