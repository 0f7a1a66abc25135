"""How long the studio's pages take to draw in Chromium, with a corpus of 20,000 melodies."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.harness import Row, large_corpus
from tests.browser.helpers import add_corpus, add_model, find_chromium, watched_page
from tests.servers import Server

MELODIES = 20_000
VISITS = 5

# Follows a link as the studio does, and gives the milliseconds until `selector` is on the screen.
_VISIT = """async ([address, selector]) => {
    const start = performance.now();
    history.pushState(null, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
    while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    return performance.now() - start;
}"""


def run(corpora: Path) -> Iterator[Row]:
    """A page's first visit also fetches its code, and a model's first also opens its file."""
    with TemporaryDirectory() as folder, Server(folder) as server, sync_playwright() as playwright:
        corpus = add_corpus(server, "Large", large_corpus(corpora, 80 * MELODIES)[:MELODIES])
        model = add_model(server, "Large", corpus)
        melody = server.client.get(f"/api/corpora/{corpus}/melodies").json()["items"][0]["id"]
        pages = {
            "Compose": ("/", ".incipit rect"),
            "Corpora": ("/corpora", "tbody"),
            "The corpus": (f"/corpora/{corpus}", "tbody"),
            "Its last page": (f"/corpora/{corpus}?page={MELODIES // 25}", "tbody"),
            "A search in it": (f"/corpora/{corpus}?search=1999", "tbody"),
            "Its reports": (f"/corpora/{corpus}?tab=reports", "tbody"),
            "Its distributions": (f"/corpora/{corpus}?tab=distributions", ".chart svg"),
            "One melody": (f"/corpora/{corpus}/melodies/{melody}", ".abcjs-note"),
            "Its k-TSI model": (f"/models/{model}", ".graph-picture"),
        }
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        with watched_page(browser, server.link) as page:
            page.wait_for_selector("h1")
            for name, visit in pages.items():
                times = []
                for _ in range(VISITS):
                    page.evaluate(_VISIT, ("/nowhere", ".empty"))
                    times.append(page.evaluate(_VISIT, visit))
                ours = f"{median(times[1:]):.0f} ms (first visit: {times[0]:.0f} ms)"
                yield Row(name, ours, target="300 ms")
