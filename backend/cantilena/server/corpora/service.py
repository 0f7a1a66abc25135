"""Reading and changing a corpus."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from cantilena.errors import InputError
from cantilena.melody import Melody
from cantilena.server.corpora.tables import StoredCorpus, StoredMelody


def melodies_of(session: Session, corpus: StoredCorpus) -> list[Melody]:
    """A corpus's melodies, in order. It is an error if it has none."""
    query = select(StoredMelody.melody).where(StoredMelody.corpus_id == corpus.id)
    melodies = list(session.scalars(query.order_by(StoredMelody.position, StoredMelody.id)))
    if not melodies:
        raise InputError(f"the corpus {corpus.name!r} has no melodies")
    return melodies
