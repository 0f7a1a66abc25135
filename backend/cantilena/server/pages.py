"""The built front end: the studio, and the listener's page."""

from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.responses import FileResponse, RedirectResponse

from cantilena.server.access.routes import admit
from cantilena.server.errors import NotFound, Unauthorized

STATIC = Path(__file__).with_name("static")


def serve_pages(app: FastAPI) -> None:
    """Serve the pages at every address that no route has."""

    @app.get("/", include_in_schema=False)
    def studio(request: Request, token: str | None = None) -> Response:
        if token is None:
            return _page("index.html")
        # Redirecting takes the token out of the address bar. A stale link ends at the form.
        response = RedirectResponse("/", 303)
        with suppress(Unauthorized):
            admit(request, response, token)
        return response

    @app.get("/listen", include_in_schema=False)
    @app.get("/listen/{code}", include_in_schema=False)
    async def listener() -> Response:
        return _page("listen.html")

    if (STATIC / "index.html").exists():
        app.frontend("/", directory=STATIC, fallback="index.html")


def _page(name: str) -> Response:
    if not (STATIC / name).exists():
        raise NotFound("the pages have not been built: run `make run`. The API is at /docs")
    return FileResponse(STATIC / name)
