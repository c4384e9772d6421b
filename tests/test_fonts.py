import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import ImageFont

from tests.fonts import provided_fonts

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-query"), reason="only apt installs fonts")


def test_a_browser_finds_only_the_fonts_that_the_installer_provides():
    listed = subprocess.run(["fc-list", "--format=%{file}\n"], capture_output=True, text=True, check=True)
    assert {Path(line).name for line in listed.stdout.splitlines()} == provided_fonts().keys()


def test_pillow_finds_only_those_too():
    for path in Path("/usr/share/fonts").rglob("*.[ot]t[fc]"):
        if path.name in provided_fonts():
            assert ImageFont.truetype(path.name).getname()
        else:
            with pytest.raises(OSError):
                ImageFont.truetype(path.name)
