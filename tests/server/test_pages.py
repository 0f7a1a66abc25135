import re

import pytest

from cantilena.server.pages import STATIC

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.mark.parametrize("encoding", ["gzip", "identity"])
def test_the_listeners_files_arrive_whole_and_may_be_kept(stranger, encoding):
    files = re.findall(r'"/(assets/[^"]+)"', stranger.get("/listen/CODE").text)
    kinds = set()
    for file in [*files, "assets/piano-60.mp3"]:
        reply = stranger.get(f"/{file}", headers={"Accept-Encoding": encoding})
        assert reply.content == (STATIC / file).read_bytes()
        assert "immutable" in reply.headers["cache-control"]
        kinds.add(
            (reply.headers["content-type"], reply.headers.get("content-encoding", "identity"))
        )
    text = {(kind, encoding) for kind in ("text/javascript", "text/css", "image/svg+xml")}
    assert kinds == text | {("audio/mpeg", "identity")}


@pytest.mark.parametrize("name", ["gone.js", "%2e%2e", "..%5Clisten.html", "%00", "*"])
def test_a_file_that_is_not_an_asset_is_not_found(stranger, name):
    reply = stranger.get(f"/assets/{name}")
    assert (reply.status_code, reply.headers["cache-control"]) == (404, "no-store")
