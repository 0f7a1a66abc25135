"""MPSGs over viewpoints of a melody: one graph for each attribute."""

from cantilena.algorithms.mpsg.model import Mpsg

__all__ = ["Mpsg"]
