"""A backup made while listeners answer, and one made after, go to the other kind of database."""

import subprocess
import time
from argparse import Namespace

from benchmarks.hosting.crowd import listening
from benchmarks.hosting.site import Site, deploy
from tests.servers import CANTILENA


def check(kind: str, options: Namespace) -> bool:
    """Whether the results, and the melodies for a seed, are the same after the move."""
    other = "sqlite" if kind == "postgres" else "postgres"
    with deploy(kind) as site:
        site.open_study(require_full_playback=False)
        with listening(site.api.url + site.listen, listeners=50, interval=0.5) as crowd:
            time.sleep(3)
            before = dict(crowd.answers)
            _cantilena(site, "backup", site.api.folder / "busy")
        _cantilena(site, "backup", site.api.folder / "quiet")

        with deploy(other, worker=False) as copy:
            _cantilena(copy, "restore", site.api.folder / "busy")
            stored = dict(copy.rows("SELECT id, choice FROM trials WHERE choice IS NOT NULL"))
            is_a_moment = before.items() <= stored.items() <= crowd.answers.items()
            print(f"  made under load: {len(stored)} answers, {len(before)} from before it began")
        with deploy(other, worker=False) as copy:
            _cantilena(copy, "restore", site.api.folder / "quiet")
            results = [one.api.client.get(site.results).json() for one in (site, copy)]
            melodies = [_melodies(one, site.model_id) for one in (site, copy)]
        same_results, same_melodies = results[0] == results[1], melodies[0] == melodies[1]
        print(f"  on {other}: same results from {results[1]['answers']} answers: {same_results}")
        print(f"  on {other}: same {len(melodies[1])} melodies for a seed: {same_melodies}")
        return is_a_moment and same_results and same_melodies


def _cantilena(site: Site, *arguments: object) -> None:
    command = [CANTILENA, *arguments]
    subprocess.run(command, env=site.api.environment, cwd=site.api.folder, check=True)


def _melodies(site: Site, model_id: str) -> list[object]:
    path, request = f"/api/models/{model_id}/generations", {"seed": 1, "count": 10}
    return [one["notes"] for one in site.api.client.post(path, json=request).json()["melodies"]]
