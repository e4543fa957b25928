import itertools
import multiprocessing
import operator
import os
import signal
import threading
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from rulebones.interpreter import SetupError, load
from rulebones.interpreter.playtest.parallel import ctrl_c_deferred, parallel_map, processes
from rulebones.interpreter.playtest.parallel.mapping import AHEAD


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order(jobs):
    assert list(parallel_map(pow, 3, [20_000, *range(40)], jobs=jobs)) == [3**n for n in [20_000, *range(40)]]
    assert list(parallel_map(pow, 3, [], jobs=jobs)) == []


@pytest.mark.parametrize("jobs", [1, 2])
def test_endless_tasks_are_taken_a_few_at_a_time_and_workers_stop(jobs):
    tasks, before = itertools.count(), multiprocessing.active_children()
    with closing(parallel_map(operator.add, 1, tasks, jobs=jobs)) as results:
        assert list(itertools.islice(results, 5)) == [1, 2, 3, 4, 5]
    assert next(tasks) <= 5 + AHEAD * jobs
    assert multiprocessing.active_children() == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_error_is_raised_in_its_turn(jobs):
    results = parallel_map(operator.floordiv, 6, [3, 2, 0, 1], jobs=jobs)
    assert [next(results), next(results)] == [2, 3]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_with_another_thread_running_workers_load_the_rules_themselves():
    over = threading.Event()
    other = threading.Thread(target=over.wait)
    other.start()
    try:
        assert list(parallel_map(getattr, load("pig", options={"goal": 7}), ["options"], jobs=2)) == [{"goal": 7}]
        with pytest.raises(SetupError, match=r"cannot be sent to another process: .*lock"):
            list(parallel_map(getattr, threading.Lock(), ["locked"], jobs=2))
    finally:
        over.set()
        other.join()


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(processes, "_MOST_ON_WINDOWS", 2)
    before = len(multiprocessing.active_children())
    with closing(parallel_map(pow, 2, [3], jobs=4)) as results:
        assert (next(results), len(multiprocessing.active_children())) == (8, before + 2)


def test_closing_kills_a_worker_in_the_middle_of_a_task_and_leaves_no_thread():
    """A thread that was left would keep the next pool from forking."""
    before = multiprocessing.active_children(), threading.enumerate()
    tasks = [0, 10**6, 10**6, bytes(1_000_000)]  # the last waits for a worker, and is more than a pipe holds
    with closing(parallel_map(operator.call, time.sleep, tasks, jobs=2)) as results:
        next(results)
    assert (multiprocessing.active_children(), threading.enumerate()) == before


def test_a_worker_that_dies_is_an_error_and_not_a_hang():
    with pytest.raises(SetupError, match="ended from outside"):
        list(parallel_map(operator.call, os._exit, [1], jobs=2))


@pytest.mark.parametrize("how", [{"jobs": 0}, {"jobs": 10**6}, {"jobs": 2, "cluster": "tcp://127.0.0.1:1"}])
def test_wrong_calls(how):
    with pytest.raises(SetupError, match="jobs"):
        parallel_map(pow, 2, [1], **how)


def test_a_deferred_ctrl_c_waits_for_the_block():
    done = []
    with pytest.raises(KeyboardInterrupt), ctrl_c_deferred():
        signal.raise_signal(signal.SIGINT)
        done.append(True)
    assert done
