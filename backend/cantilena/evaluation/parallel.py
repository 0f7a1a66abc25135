"""Dividing an evaluation's work: into steps, and between the cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from cantilena.blas import one_thread
from cantilena.progress import Progress, portion

Task = TypeVar("Task")
Result = TypeVar("Result")

MAX_THREADS = 4
"""Each thread holds a model of nearly the whole corpus, so memory sets this bound."""
_REPORT_SECONDS = 0.2


def equal_steps(progress: Progress, count: int) -> list[Progress]:
    """The progress of each of `count` steps that are taken in turn."""
    return [portion(progress, step / count, (step + 1) / count) for step in range(count)]


@one_thread
def in_parallel(
    work: Callable[[Task, Progress], Result], tasks: Sequence[Task], progress: Progress
) -> list[Result]:
    """The result of each task, in order. Threads suffice, as the kernels release the GIL.

    Only the calling thread calls `progress`. If that or a task raises, the other tasks stop.
    """
    done = [0.0] * len(tasks)
    stopped = Event()

    def run(index: int) -> Result:
        def report(fraction: float) -> None:
            if stopped.is_set():
                raise CancelledError
            done[index] = fraction

        report(0)
        result = work(tasks[index], report)
        report(1)
        return result

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        futures = [pool.submit(run, index) for index in range(len(tasks))]
        running = set(futures)
        try:
            while running:
                finished, running = wait(running, _REPORT_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                progress(sum(done) / len(tasks))
        finally:
            stopped.set()
    return [future.result() for future in futures]
