from functools import partial

import pytest

from tests.pages import bind, print_each


@pytest.fixture(scope="session")
def bound(tmp_path_factory):
    """A function that saves some of `tests.pages.PAGES` as a PDF."""
    return partial(bind, print_each(tmp_path_factory.mktemp("printed")))
