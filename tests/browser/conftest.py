"""A real Chromium, and a real server for it to talk to."""

from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from cantilena.server.pages import STATIC
from tests.browser.helpers import PATIENCE_MS, find_chromium, watched_page
from tests.servers import Server

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def browser():
    assert (STATIC / "index.html").exists(), "build the pages first: `make test` does"
    with sync_playwright() as playwright:
        if not (found := find_chromium(playwright)):
            pytest.skip(
                "NO BROWSER, SO THE PAGES WERE NOT TESTED: "
                "install chromium, or run `.venv/bin/playwright install chromium`"
            )
        with closing(playwright.chromium.launch(executable_path=found)) as chromium:
            yield chromium


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    """Shared by many tests, so each looks only at what it made itself."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def page(browser, server):
    """The studio, signed in."""
    with watched_page(browser, server.link) as opened:
        yield opened
