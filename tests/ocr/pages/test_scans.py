"""Files as people bring them."""

import numpy as np
import pytest
from PIL import Image

from idiomkit.errors import UsageError
from idiomkit.ocr.pages.scans import list_pages, load_page, page_numbers


def marked(size=(60, 40)):
    """White, with a black corner at the top left."""
    image = Image.new("L", size, 255)
    image.paste(0, (0, 0, 16, 16))
    return image


def test_a_folder_is_read_in_natural_order(tmp_path):
    (tmp_path / "vol 2").mkdir()
    for width, name in enumerate(
        ["page-10.png", "Page-2.JPG", "page-1.png", "vol 2/1.png", ".hidden.png"], 50
    ):
        marked((width, 40)).save(tmp_path / name)
    (tmp_path / "notes.txt").write_text("no scan")
    places = [page.place for page in list_pages([tmp_path, tmp_path / "page-1.png"])]
    assert places == ["page-1.png", "Page-2.JPG", "page-10.png", "vol 2/1.png"]


@pytest.mark.parametrize("name", ["book.tiff", "book.pdf"])
def test_each_page_of_a_file(tmp_path, name):
    marked().save(tmp_path / name, save_all=True, append_images=[marked((40, 60))])
    pages = list_pages([tmp_path / name])
    assert [page.place for page in pages] == [f"{name} page 1", f"{name} page 2"]
    assert [np.argmax(load_page(page).grey.shape) for page in pages] == [1, 0]


def test_exif_rotation_is_applied(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    marked().transpose(Image.Transpose.ROTATE_90).save(tmp_path / "photo.jpg", exif=exif)
    grey = load_page(*list_pages([tmp_path])).grey
    assert grey.shape == (40, 60) and grey[5, 5] < 50


def test_deep_and_transparent_images_keep_their_ink(tmp_path):
    Image.fromarray(np.asarray(marked()).astype(np.uint16) * 200 + 3000).save(tmp_path / "deep.png")
    Image.merge("LA", [Image.new("L", (60, 40)), marked().point(lambda grey: 255 - grey)]).save(
        tmp_path / "clear.png"
    )
    for grey, _ in map(load_page, list_pages([tmp_path])):
        assert grey[5, 5] < 50 and grey[30, 50] > 200


def test_page_ranges():
    assert page_numbers("7-, 2,-1,4-5,8-99", 9) == [1, 2, 4, 5, 7, 8, 9]
    for wrong in ("0", "10", "5-3", "a", "1,,2", "-", "1 2"):
        with pytest.raises(UsageError):
            page_numbers(wrong, 9)


@pytest.mark.parametrize(
    ("dpi", "shape"), [((300, 150), (200, 200)), ((100, 200), (100, 400)), ((300, 1), (100, 200))]
)
def test_pixels_are_made_square(tmp_path, dpi, shape):
    Image.new("L", (200, 100)).save(tmp_path / "fax.tif", dpi=dpi)
    assert load_page(*list_pages([tmp_path])).grey.shape == shape


def test_avif_is_read(tmp_path):
    marked().save(tmp_path / "photo.AVIF")
    grey = load_page(*list_pages([tmp_path])).grey
    assert grey[5, 5] < 50 and grey[30, 50] > 200
