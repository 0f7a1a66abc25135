"""Replies that a browser saves as files."""

import re
from typing import Any
from urllib.parse import quote

from fastapi import Response


def download(data: bytes, name: str, media_type: str) -> Response:
    """A file under a name that may hold any text."""
    name = re.sub(r'[\x00-\x1f\x7f"*/:<>?\\|]', "_", name)[-150:]
    plain = re.sub(r"[^\w .-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name)}"
    return Response(data, media_type=media_type, headers={"Content-Disposition": disposition})


def file_reply(*media_types: str) -> dict[str, Any]:
    """The options of a route that replies with a file of one of these types."""
    content = {kind: {"schema": {"type": "string", "format": "binary"}} for kind in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}
