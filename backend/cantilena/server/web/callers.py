"""Who is asking."""

from fastapi import Request


def address_of(request: Request) -> str:
    """The caller's address, to key a rate limit by. It is never stored or logged."""
    return request.client.host if request.client else ""


def bearer_token(request: Request) -> str | None:
    """The token in the `Authorization` header, if it has one."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None
