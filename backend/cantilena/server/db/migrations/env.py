"""Alembic's entry point. After changing a table: `alembic revision --autogenerate -m WHAT`."""

from typing import Literal

from alembic import context
from sqlalchemy import Connection, TypeDecorator

from cantilena.server import features
from cantilena.server.db import Base, connect
from cantilena.server.settings import Settings


def render(kind: str, item: object, _: object) -> str | Literal[False]:
    """Write our column types as what they store, so that a migration imports none of our code."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


def migrate(connection: Connection) -> None:
    context.configure(
        connection, target_metadata=Base.metadata, render_as_batch=True, render_item=render
    )
    context.run_migrations()


if "connection" in context.config.attributes:
    migrate(context.config.attributes["connection"])
else:
    features.load("tables")
    with connect(Settings.read().database).begin() as connection:
        migrate(connection)
