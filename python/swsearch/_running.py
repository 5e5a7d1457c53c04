"""Runs native work on another thread, so that the caller's is free for Ctrl-C, warnings and a progress bar."""

import inspect
import os
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from typing import TypeVar

from tqdm import tqdm

from . import _core

Value = TypeVar("Value")
MOST_SEARCHES = 64  # at once; more wait
SECONDS_BEFORE_BAR = 0.5
SECONDS_BETWEEN_BARS = 0.1


class SearchWarning(UserWarning):
    """Something in the input was passed over, or a GPU is not usable."""


def warn(message: str) -> None:
    """The warning points at the first line outside this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SearchWarning, stacklevel=level)


def ends_within(outcome: Future[Value], seconds: float) -> bool:
    with suppress(futures.TimeoutError):
        outcome.exception(seconds)
    return outcome.done()


def show_progress(outcome: Future[Value], watch: _core.Watch) -> None:
    with tqdm(total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:
        while not ends_within(outcome, SECONDS_BETWEEN_BARS):
            number, rounds, share = watch.latest()
            bar.n = min(share or 0, 1)
            bar.set_description(f"swsearch, round {number}/{rounds}" if rounds > 1 else "swsearch")


@cache
def workers(_process: int) -> ThreadPoolExecutor:
    """The interpreter waits for these before it ends, as it must for native code. A forked process needs its own."""
    return ThreadPoolExecutor(MOST_SEARCHES, "swsearch")


def start(work: Callable[[_core.Watch], Value], watch: _core.Watch) -> Future[Value]:
    try:
        return workers(os.getpid()).submit(work, watch)
    except RuntimeError:
        # Once the main thread has returned, Python starts no more workers. It does not wait for a daemon, either.
        if threading.current_thread().daemon:
            raise
        outcome: Future[Value] = Future()
        outcome.set_result(work(watch))
        return outcome


def has_a_watcher() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


def run(work: Callable[[_core.Watch], Value], progress: bool | None) -> Value:
    watch = _core.Watch()
    try:
        outcome = start(work, watch)
        if not ends_within(outcome, SECONDS_BEFORE_BAR) and (has_a_watcher() if progress is None else progress):
            show_progress(outcome, watch)
        # A signal that another thread receives does not end a wait.
        while not ends_within(outcome, SECONDS_BETWEEN_BARS):
            pass
    except BaseException:
        watch.stop()
        raise
    for message in watch.take_warnings():
        warn(message)
    return outcome.result()
