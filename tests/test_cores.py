import os

import pytest

from idiomkit._cores import CAN_FORK, in_background, usable_cores
from idiomkit.errors import InputError, StoppedError

pytestmark = pytest.mark.skipif(not CAN_FORK or usable_cores() < 2, reason="needs two cores and fork")


def test_results_come_in_order_from_other_processes():
    with in_background([lambda: 1, os.getpid, lambda: 3], workers=2) as results:
        first, process, last = results
    assert (first, last) == (1, 3) and process != os.getpid()


def test_a_workers_error_or_death_is_one_of_ours():
    def refuse():
        raise InputError("bad")

    for task, error in ((refuse, InputError), (lambda: os._exit(1), StoppedError)):
        with pytest.raises(error), in_background([task], workers=1) as results:
            next(results)
