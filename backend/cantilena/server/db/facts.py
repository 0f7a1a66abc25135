"""The few things about an installation that all its processes must agree on."""

from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Mapped, Session, mapped_column

from cantilena.server.db.rows import Base


class Fact(Base):
    """A named value."""

    __tablename__ = "facts"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


def establish(session: Session, name: str, value: str) -> bool:
    """Record a fact unless it is known. Of processes that race to, exactly one gets True."""
    insert = sqlite.insert if session.get_bind().dialect.name == "sqlite" else postgresql.insert
    statement = insert(Fact).values(name=name, value=value).on_conflict_do_nothing()
    return session.scalar(statement.returning(Fact.name)) is not None
