"""The API and the workers are killed in turn, and Postgres once, while listeners answer."""

import itertools
import time
from argparse import Namespace
from contextlib import ExitStack

from benchmarks.hosting.crowd import listening
from benchmarks.hosting.site import BRISK, Site, deploy
from cantilena.starters import STARTERS
from cantilena.style import Style
from tests.servers import Process, ended, eventually

_FILES = [("files", file) for file in STARTERS["bach"].files()[:100]]


def check(kind: str, options: Namespace) -> bool:
    """Whether every acknowledged answer is stored once, and every accepted job has one result."""
    with deploy(kind, worker=False) as site, ExitStack() as stack:
        workers = [
            stack.enter_context(Process(site.api.folder, "worker", database_url=site.database_url))
            for _ in range(2)
        ]
        site.open_study(**BRISK)
        owner = site.api.client
        imports, trainings = [], []
        victims = itertools.cycle([[site.api], workers[:1], [site.api], workers[1:], workers])
        with listening(site.api.url + site.listen, options.listeners) as crowd:
            for number in range(options.rounds):
                time.sleep(2)
                trainings.append(_accepted(site, "/api/models", json=site.new_model))
                imports.append(_accepted(site, "/api/corpora", data={"name": "More"}, files=_FILES))
                job = f"/api/jobs/{imports[-1]['job_id']}"
                eventually(lambda job=job: owner.get(job).json().get("status") != "queued")
                if site.postgres and number == options.rounds // 2:
                    site.postgres.crash()
                    time.sleep(2)
                    site.postgres.start()
                killed = next(victims)
                for process in killed:
                    process.kill()
                for process in killed:
                    process.start()
            time.sleep(5)
        print(f"  {options.rounds} rounds; the listeners retried after {dict(crowd.errors)}")
        return site.holds_exactly(crowd.answers) & _have_one_result(site, imports, trainings)


def _accepted(site: Site, path: str, **request: object) -> dict[str, str]:
    def post() -> dict[str, str] | None:
        reply = site.api.client.post(path, **request)
        return reply.json() if reply.status_code == 202 else None

    return eventually(post)


def _have_one_result(site: Site, imports: list[dict], trainings: list[dict]) -> bool:
    owner = site.api.client
    statuses = [ended(owner, one["job_id"])["status"] for one in imports + trainings]
    ((repeated,),) = site.rows("SELECT count(*) FROM jobs WHERE attempt > 1")
    print(
        f"  jobs: {len(statuses)} accepted, {statuses.count('succeeded')} succeeded,"
        f" {repeated} after an interruption"
    )
    if set(statuses) != {"succeeded"}:
        return False
    sizes = {owner.get(f"/api/corpora/{one['id']}/melodies").json()["total"] for one in imports}
    files = {owner.get(f"/api/models/{one['id']}/download").content for one in trainings}
    styles = [Style.from_bytes(file, "Bach") for file in files]
    print(f"  the imports hold {sizes} melodies; the trainings gave {len(styles)} distinct file(s)")
    return sizes == {len(_FILES)} and len(styles) == 1
