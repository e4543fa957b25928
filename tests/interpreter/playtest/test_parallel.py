import itertools
import multiprocessing
import operator
import os
import signal
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from rulebones.interpreter import SetupError, load
from rulebones.interpreter.playtest import parallel as spreading
from rulebones.interpreter.playtest.parallel import AHEAD, spread, undisturbed


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order(jobs):
    assert list(spread(pow, 3, [20_000, *range(40)], jobs=jobs)) == [3**n for n in [20_000, *range(40)]]
    assert list(spread(pow, 3, [], jobs=jobs)) == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_endless_tasks_are_taken_a_few_at_a_time_and_workers_stop(jobs):
    tasks, before = itertools.count(), multiprocessing.active_children()
    with closing(spread(operator.add, 1, tasks, jobs=jobs)) as results:
        assert list(itertools.islice(results, 5)) == [1, 2, 3, 4, 5]
    assert next(tasks) <= 5 + AHEAD * jobs
    assert multiprocessing.active_children() == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_is_raised_in_its_turn(jobs):
    results = spread(operator.floordiv, 6, [3, 2, 0, 1], jobs=jobs)
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_with_another_thread_running_workers_load_the_rules_themselves():
    over = threading.Event()
    other = threading.Thread(target=over.wait)
    other.start()
    try:
        assert list(spread(getattr, load("pig", options={"goal": 7}), ["options"], jobs=2)) == [{"goal": 7}]
        with pytest.raises(SetupError, match="top of a module"):
            list(spread(lambda *_: 0, 0, [1], jobs=2))
    finally:
        over.set()
        other.join()


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(spreading, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(spreading, "_MOST_ON_WINDOWS", 2)
    before = len(multiprocessing.active_children())
    with closing(spread(pow, 2, [3], jobs=4)) as results:
        assert (next(results), len(multiprocessing.active_children())) == (8, before + 2)


def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(SetupError, match="ended from outside"):
        list(spread(operator.call, os._exit, [1], jobs=2))


@pytest.mark.parametrize("how", [{"jobs": 0}, {"jobs": 10**6}, {"jobs": 2, "cluster": "tcp://127.0.0.1:1"}])
def test_wrong_calls(how):
    with pytest.raises(SetupError, match="jobs"):
        spread(pow, 2, [1], **how)


def test_ctrl_c_waits_for_an_undisturbed_block():
    done = []
    with pytest.raises(KeyboardInterrupt), undisturbed():
        signal.raise_signal(signal.SIGINT)
        done.append(True)
    assert done
