"""What every feature's routes share."""

from cantilena.server.web.callers import address_of, bearer_token
from cantilena.server.web.downloads import download, file_reply
from cantilena.server.web.limits import HEAVY, RateLimit, deadline
from cantilena.server.web.paging import Page, Paged, paginate
from cantilena.server.web.routing import Configured, Db, api_router

__all__ = [
    "HEAVY",
    "Configured",
    "Db",
    "Page",
    "Paged",
    "RateLimit",
    "address_of",
    "api_router",
    "bearer_token",
    "deadline",
    "download",
    "file_reply",
    "paginate",
]
