"""Simulated listeners, each on a connection of its own, who retry as the listener's page does."""

import asyncio
import math
import random
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import aiohttp

_ARRIVALS_A_SECOND = 50
_PATIENCE_SECONDS = 120


@dataclass
class Crowd:
    """What the listeners saw."""

    url: str
    interval: float
    files: Sequence[str]
    """The addresses that each listener's browser loads on arriving."""
    answers: dict[str, int] = field(default_factory=dict)
    """The choice in each trial whose answer was acknowledged."""
    seconds: list[float] = field(default_factory=list)
    """How long each request to the API took, with its retries."""
    errors: Counter[str] = field(default_factory=Counter)
    leaving: bool = False

    async def listen(self, delay: float) -> None:
        """Join, then answer once in every interval; join again when the trials run out."""
        due = time.monotonic() + delay
        headers: dict[str, str] = {}
        async with aiohttp.ClientSession() as phone:
            while True:
                await asyncio.sleep(due - time.monotonic())
                if self.leaving:
                    return
                if not headers:
                    headers = await self._join(phone)
                trial = await self._ask(phone, "GET", "/trial", headers=headers)
                choice = random.randrange(2)
                path, reply = f"/trials/{trial['id']}", {"choice": choice}
                receipt = await self._ask(phone, "PUT", path, json=reply, headers=headers)
                self.answers[trial["id"]] = choice
                if not receipt["remaining"]:
                    await self._ask(phone, "GET", "/debrief", headers=headers)
                    headers = {}
                due = max(due + self.interval, time.monotonic())

    async def _join(self, phone: aiohttp.ClientSession) -> dict[str, str]:
        for file in self.files:
            async with phone.get(file, raise_for_status=True, auto_decompress=False) as reply:
                await reply.read()
        await self._ask(phone, "GET", "")
        run = await self._ask(phone, "POST", "", json={"consent": True})
        headers = {"Authorization": f"Bearer {run['token']}"}
        await self._ask(phone, "PUT", "/profile", json={"training": "some"}, headers=headers)
        return headers

    async def _ask(self, phone: aiohttp.ClientSession, method: str, path: str, **options) -> dict:
        start = time.monotonic()
        while time.monotonic() < start + _PATIENCE_SECONDS:
            try:
                async with phone.request(method, self.url + path, **options) as reply:
                    if reply.ok:
                        document = await reply.json(content_type=None)
                        self.seconds.append(time.monotonic() - start)
                        return document
                    self.errors[str(reply.status)] += 1
            except aiohttp.ClientError:
                self.errors["no connection"] += 1
            await asyncio.sleep(random.uniform(0.5, 2))
        raise TimeoutError(f"{method} {path} never succeeded: {self.errors}")


@contextmanager
def listening(
    url: str, listeners: int, interval: float = 5, files: Sequence[str] = ()
) -> Iterator[Crowd]:
    """A crowd that arrives, fifty a second, before the block starts, and answers until it ends."""
    crowd = Crowd(url, interval, files)
    # Whole intervals, so that the answers are spread evenly afterwards.
    arrival = interval * math.ceil(listeners / _ARRIVALS_A_SECOND / interval)

    async def gather() -> None:
        await asyncio.gather(*(crowd.listen(random.uniform(0, arrival)) for _ in range(listeners)))

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(asyncio.run, gather())
        try:
            time.sleep(arrival)
            yield crowd
        finally:
            crowd.leaving = True
        running.result()
