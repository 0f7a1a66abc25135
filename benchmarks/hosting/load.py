"""More and more listeners answer every 5 s, while one model after another trains.

The owner has the study's page open all the while, with its live results.
"""

import gc
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import TypeVar

import numpy as np
import psutil

from benchmarks.hosting.crowd import listening
from benchmarks.hosting.site import BRISK, Site, deploy
from tests.servers import eventually

TARGET_MS = 100

Outcome = TypeVar("Outcome")


def check(kind: str, options: Namespace) -> bool:
    """Whether the first rate holds, and no answer is lost at any."""
    with deploy(kind, warm_up=True) as site:
        site.open_study(**BRISK, trials=options.trials)
        files = site.listeners_files() if options.pages else []
        eventually(lambda: "warmed up" in site.api.log)
        api = psutil.Process(site.api.process.pid)
        gc.freeze()  # or the listeners would time this process's own pauses
        answers: dict[str, int] = {}
        highest = 0.0
        for step in range(options.rates):
            listeners, cpu = round(options.listeners * 1.25**step), sum(api.cpu_times()[:2])
            with (
                _meanwhile(_keep_training, site) as models,
                _meanwhile(_keep_watching, site) as looks,
                listening(
                    site.api.url + site.listen, listeners, files=files, with_next=not options.bare
                ) as crowd,
            ):
                start, before = time.monotonic(), len(crowd.answers)
                time.sleep(options.seconds)
                rate = (len(crowd.answers) - before) / (time.monotonic() - start)
            answers |= crowd.answers
            median, p95, worst = np.percentile(crowd.seconds, [50, 95, 100]) * 1000
            cpu_ms = 1000 * (sum(api.cpu_times()[:2]) - cpu) / len(crowd.seconds)
            print(
                f"  {listeners:,} listeners: {rate:.0f} answers/s,"
                f" median {median:.0f} ms, 95th percentile {p95:.0f} ms, worst {worst:.0f} ms,"
                f" {crowd.errors.total()} errors, {cpu_ms:.2f} CPU ms a request,"
                f" {models.result()} models trained, results in {np.median(looks.result()):.2f} s",
                flush=True,
            )
            if crowd.errors or p95 >= TARGET_MS:
                break
            highest = rate
        print(f"  the highest rate that held: {highest:.0f} answers/s")
        return site.holds_exactly(answers) and highest > 0


@contextmanager
def _meanwhile(work: Callable[[Site, Event], Outcome], site: Site) -> Iterator[Future[Outcome]]:
    stop = Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(work, site, stop)
        finally:
            stop.set()


def _keep_training(site: Site, stop: Event) -> int:
    """Train one model after another. Give the number finished."""
    owner = site.api.client
    jobs: list[str] = []
    while not stop.wait(0.25):
        if not jobs or owner.get(jobs[-1]).json()["status"] == "succeeded":
            accepted = owner.post("/api/models", json=site.new_model).json()
            jobs.append(f"/api/jobs/{accepted['job_id']}")
    owner.post(f"{jobs[-1]}/cancel")
    return len(jobs) - 1


def _keep_watching(site: Site, stop: Event) -> list[float]:
    """Ask as the study's page does. Give the seconds that each look at the results took."""
    owner, looks = site.api.client, []
    while not stop.is_set():
        looks.append(owner.get(site.results).raise_for_status().elapsed.total_seconds())
        for _ in range(3):
            owner.get(site.study).raise_for_status()
            stop.wait(1)
    return looks
