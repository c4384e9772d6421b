import pytest

from idiomkit.errors import InputError
from idiomkit.evaluation.system_files import systems_matching


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("test.zh-en.hyp.GPT4-5shot.en test.zh-en.hyp.ONLINE-B.en", "GPT4-5shot ONLINE-B"),
        ("Online-A.en Online-B.en", "Online-A Online-B"),
        ("news_alpha.txt news_alps.txt", "alpha alps"),
        ("base/out.en big/out.en", "base big"),
        ("gpt.en gpt.large.en", "gpt gpt.large"),
        ("a.en b.en", "a b"),
        ("mine.en", "mine"),
    ],
)
def test_a_system_is_named_by_what_differs(tmp_path, files, names):
    for name in [*files.split(), "reference.en"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert list(systems_matching([f"{tmp_path}/**/*"], [tmp_path / "reference.en"])) == names.split()


def test_a_pattern_without_a_match_is_refused(tmp_path):
    with pytest.raises(InputError, match="No system's file matches"):
        systems_matching([f"{tmp_path}/*.en"])
