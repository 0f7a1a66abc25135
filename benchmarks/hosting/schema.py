"""Schemathesis sends valid and invalid requests to every route of the OpenAPI document."""

import re
import subprocess
from argparse import Namespace
from collections import Counter
from pathlib import Path

from benchmarks.hosting.site import Site, deploy
from tests.servers import CANTILENA, TOKEN, finish

# No 5xx, and every reply as documented. A request that fits the schema may still be refused, since
# no schema can say that a key exists or that some bytes are MIDI.
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)


def check(kind: str, options: Namespace) -> bool:
    """Whether nothing is found with made-up ids, nor with those of real resources."""
    with deploy(kind, request_seconds=5) as site:
        site.open_study(require_full_playback=False)
        config = site.api.folder / "schemathesis.toml"
        config.write_text(_real_ids(site))
        held = all(
            [
                _run(site, options, ["--config-file", config], ["--exclude-method", "DELETE"]),
                _run(site, options, [], ["--header", f"Authorization: Bearer {TOKEN}"]),
            ]
        )
        # Refusals conform too, so show that the requests got through.
        statuses = Counter(re.findall(r'"status": (\d+)', site.api.log))
        print(f"  replies: {dict(sorted(statuses.items()))}")
        return held


def _run(site: Site, options: Namespace, settings: list[str | Path], more: list[str]) -> bool:
    command = [
        *(CANTILENA.with_name("schemathesis"), *settings, "run", f"{site.api.url}/openapi.json"),
        *("--checks", ",".join(CHECKS), "--max-examples", str(options.examples), "--seed", "1"),
        *("--request-timeout", "60", "--max-redirects", "0", "--warnings", "off"),
        *("--suppress-health-check", "all", *more),
    ]
    return subprocess.run(command, cwd=site.api.folder).returncode == 0


def _real_ids(site: Site) -> str:
    """Settings that aim each family of routes at a resource that exists."""
    owner = site.api.client
    corpus = f"/api/corpora/{site.corpus_id}"
    asked = {"kind": "prediction", "corpus_id": site.corpus_id, "algorithm": "ktsi", "folds": 2}
    evaluation = finish(owner, owner.post("/api/evaluations", json=asked | {"surprise": True}))
    graph = finish(owner, owner.post("/api/models", json=site.new_model | {"algorithm": "mpsg"}))
    (composed,) = owner.post(f"/api/models/{site.model_id}/generations").json()["melodies"]
    listener = owner.post(site.listen, json={"consent": True}).json()["token"]
    trial = owner.get(
        f"{site.listen}/trial", headers={"Authorization": f"Bearer {listener}"}
    ).json()
    families = {
        "corpora": {
            "id": site.corpus_id,
            "melody_id": owner.get(f"{corpus}/melodies").json()["items"][0]["id"],
            "report_id": owner.get(f"{corpus}/reports").json()["items"][1]["id"],
        },
        "models/[^/]+/anatomy": {"id": graph["id"]},
        "models(?!/[^/]+/anatomy)": {"id": site.model_id},
        "generations": {"id": composed["id"]},
        "evaluations": {"id": evaluation["id"]},
        "jobs": {"id": evaluation["job_id"]},
        "studies(?!.*/close)": {"id": site.results.split("/")[3]},
        "listen": {"code": site.listen.split("/")[3], "trial_id": trial["id"]},
    }
    lines = [f'headers = {{ Authorization = "Bearer {TOKEN}" }}']
    for pattern, ids in families.items():
        values = ", ".join(f'"path.{name}" = "{id}"' for name, id in ids.items())
        lines += ["[[operations]]", f"include-path-regex = '^/api/{pattern}'"]
        lines += [f"parameters = {{ {values} }}"]
    return "\n".join([*lines, f'headers = {{ Authorization = "Bearer {listener}" }}'])
