"""Tests draw with the fonts that `scripts/install-programs` provides, whatever else the machine has."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path

INSTALLER = Path(__file__).parents[1] / "scripts/install-programs"
FONTCONFIG = """\
<fontconfig>
  <dir>{share}/fonts</dir>
  <cachedir>{share}/cache</cachedir>
  <include ignore_missing="yes">/etc/fonts/conf.d</include>
</fontconfig>
"""


def _dpkg(*arguments):
    return subprocess.run(["dpkg-query", *arguments], capture_output=True, text=True).stdout


def _font_packages(text):
    return re.findall(r"\bfonts-[\w.+-]+", text)


@cache
def provided_fonts():
    """The files of the installer's font packages, and of those that they depend on."""
    named = _font_packages(INSTALLER.read_text(encoding="utf-8"))
    packages = [*named, *_font_packages(_dpkg("--show", "--showformat=${Depends} ", *named))]
    paths = map(Path, _dpkg("--listfiles", *packages).splitlines())
    return {path.name: path for path in paths if path.suffix in (".ttf", ".ttc", ".otf")}


def hide_other_fonts(share, patch):
    """Pillow looks in the XDG folders, and Chromium asks fontconfig. Only apt's branch installs fonts."""
    if not shutil.which("dpkg-query"):
        return
    (share / "fonts").mkdir()
    for name, path in provided_fonts().items():
        (share / "fonts" / name).symlink_to(path)
    (share / "fonts.conf").write_text(FONTCONFIG.format(share=share), encoding="utf-8")
    patch.setenv("XDG_DATA_HOME", str(share))
    patch.setenv("XDG_DATA_DIRS", str(share))
    patch.setenv("FONTCONFIG_FILE", str(share / "fonts.conf"))
