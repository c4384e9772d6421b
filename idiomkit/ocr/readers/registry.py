"""Which readers read a book."""

from idiomkit.ocr.readers.picture import PictureReader
from idiomkit.ocr.readers.reader import LocalReaders, Reader
from idiomkit.ocr.readers.text_layer import TextLayerReader


def readers_for(name: LocalReaders, language: str) -> list[Reader]:
    """The readers to try on each page, in order. Naming one reader leaves a PDF's own text aside."""
    picture = PictureReader(name, language)
    return [TextLayerReader(language), picture] if name == "both" else [picture]
