"""The database's disk fills up while listeners answer, and is then cleared."""

import shutil
import subprocess
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.hosting.crowd import listening
from benchmarks.hosting.site import Site, deploy
from cantilena.starters import STARTERS
from tests.servers import eventually, finish

_LARGEST_DISK = 2**30


def check(kind: str, options: Namespace) -> bool:
    """Whether writes are refused with a reason, and all is whole and working afterwards."""
    with _small_disk(options.small_disk) as disk, deploy(kind, disk) as site:
        site.open_study(require_full_playback=False)
        owner = site.api.client
        files = [("files", file) for file in STARTERS["bach"].files()]
        upload = {"url": "/api/corpora", "data": {"name": "More"}, "files": files}
        with listening(site.api.url + site.listen, listeners=50, interval=0.5) as crowd:
            time.sleep(2)
            with _filled(disk):
                replies = (owner.post(**upload) for _ in range(100))
                refusal = next(reply for reply in replies if not reply.is_success)
                time.sleep(5)
            if site.postgres:  # with no room for its log it shuts down, as it is meant to
                with suppress(subprocess.CalledProcessError):
                    site.postgres.crash()
                site.postgres.start()
            eventually(lambda: owner.get("/api/ready").is_success)
            time.sleep(3)
        print(f"  an upload got {refusal.status_code}: {refusal.json()['detail']}")
        print(f"  the listeners retried after {dict(crowd.errors)}")
        finish(owner, owner.post(**upload))
        clear = {str(refusal.status_code), *crowd.errors} <= {"503", "507"}
        return site.holds_exactly(crowd.answers) and _is_sound(site) and clear


def _is_sound(site: Site) -> bool:
    if not site.postgres:
        return site.rows("PRAGMA integrity_check") == [("ok",)]
    amcheck = [site.postgres.programs / "pg_amcheck", "--install-missing", "--heapallindexed"]
    return subprocess.run([*amcheck, site.database_url]).returncode == 0


@contextmanager
def _small_disk(given: str | None) -> Iterator[str]:
    """The folder given, or else a disk in memory, which only root can mount."""
    if given:
        if shutil.disk_usage(given).total > _LARGEST_DISK:
            raise SystemExit(f"{given} is on a disk of more than 1 GB, which we will not fill")
        yield given
        return
    with TemporaryDirectory() as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder]).returncode:
            raise SystemExit("run this as root, or give --small-disk")
        try:
            yield folder
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def _filled(disk: str) -> Iterator[None]:
    ballast = Path(disk, "ballast")
    with suppress(OSError):
        ballast.write_bytes(bytes(shutil.disk_usage(disk).total))
    try:
        yield
    finally:
        ballast.unlink()
