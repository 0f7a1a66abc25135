"""Keep what a release stores, so that `tests/server/test_stored.py` holds later ones to it.

Run `python -m tools.store_release` once for each release that changes a stored format. It saves a
backup of a small studio, with a model of every algorithm and a study that one simulated listener
took, and what the API said of them.
"""

import json
import zipfile
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from cantilena.algorithms import ALGORITHMS
from cantilena.server.backups import back_up
from cantilena.server.db.schema import open_database
from cantilena.server.settings import Settings
from tests.melodies import wandering_tunes
from tests.server.clients import Client
from tests.server.test_stored import STORED, observe
from tests.servers import OWNER, TOKEN


def fill(client: Client) -> None:
    """Make one of everything."""
    for algorithm in ALGORITHMS:
        model_id = client.model(wandering_tunes(6, bars=4), algorithm, algorithm)
    client.post(f"/api/models/{model_id}/generations", json={"seed": 1}).raise_for_status()
    new = {"name": "Simulated", "model_id": model_id, "trials": 2, "require_full_playback": False}
    study = client.finish(client.post("/api/studies", json=new))
    client.post(f"/api/studies/{study['id']}/open").raise_for_status()
    listen = f"/api/listen/{study['code']}"
    run = {"Authorization": f"Bearer {client.post(listen, json={'consent': True}).json()['token']}"}
    while (trial := client.get(f"{listen}/trial", headers=run)).status_code == 200:
        path = f"{listen}/trials/{trial.json()['id']}"
        client.put(path, json={"choice": 0}, headers=run).raise_for_status()


def main() -> None:
    """Write `tests/stored/VERSION.zip`, which is never written again."""
    with TemporaryDirectory() as folder:
        settings = Settings(_env_file=None, data_dir=folder, token=TOKEN)
        client = Client(settings, open_database(settings.database), OWNER)
        fill(client)
        back_up(settings.database, Path(folder, "backup"))
        with zipfile.ZipFile(STORED / f"{version('cantilena')}.zip", "x", zipfile.ZIP_LZMA) as kept:
            kept.write(Path(folder, "backup"), "backup")
            kept.writestr("observed.json", json.dumps(observe(client)))


if __name__ == "__main__":
    main()
