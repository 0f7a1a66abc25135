"""Listeners answer every 5 s, then faster and faster, while one model after another trains."""

import time
from argparse import Namespace

import numpy as np
import psutil

from benchmarks.hosting.crowd import listening
from benchmarks.hosting.site import Site, deploy
from tests.servers import eventually

TARGET_MS = 100


def check(kind: str, options: Namespace) -> bool:
    """Whether the first rate holds, and no answer is lost at any."""
    with deploy(kind, warm_up=True) as site:
        site.open_study()
        eventually(lambda: "warmed up" in site.api.log)
        api = psutil.Process(site.api.process.pid)
        answers: dict[str, int] = {}
        highest = 0.0
        for step in range(options.rates):
            interval, cpu = 5 / 1.25**step, sum(api.cpu_times()[:2])
            with listening(site.api.url + site.listen, options.listeners, interval) as crowd:
                start, before = time.monotonic(), len(crowd.answers)
                models = _keep_training(site, options.seconds)
                rate = (len(crowd.answers) - before) / (time.monotonic() - start)
            answers |= crowd.answers
            median, p95, worst = np.percentile(crowd.seconds, [50, 95, 100]) * 1000
            cpu_ms = 1000 * (sum(api.cpu_times()[:2]) - cpu) / len(crowd.seconds)
            print(
                f"  {options.listeners:,} listeners every {interval:.2f} s: {rate:.0f} answers/s,"
                f" median {median:.0f} ms, 95th percentile {p95:.0f} ms, worst {worst:.0f} ms,"
                f" {crowd.errors.total()} errors, {cpu_ms:.2f} CPU ms a request,"
                f" {models} models trained",
                flush=True,
            )
            if crowd.errors or p95 >= TARGET_MS:
                break
            highest = rate
        print(f"  the highest rate that held: {highest:.0f} answers/s")
        return site.holds_exactly(answers) and highest > 0


def _keep_training(site: Site, seconds: float) -> int:
    """Train one model after another. Give the number finished."""
    owner, end = site.api.client, time.monotonic() + seconds
    jobs: list[str] = []
    finished = 0
    while time.monotonic() < end:
        if not jobs or owner.get(jobs[-1]).json()["status"] == "succeeded":
            finished = len(jobs)
            jobs.append(
                f"/api/jobs/{owner.post('/api/models', json=site.new_model).json()['job_id']}"
            )
        time.sleep(0.25)
    owner.post(f"{jobs[-1]}/cancel")
    return finished
