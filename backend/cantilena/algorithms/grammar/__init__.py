"""The grammatical-inference paper: three learners of one kind of automaton, in four notations."""

from cantilena.algorithms.grammar.learners import Alergia, Ecgi, Ktsi
from cantilena.algorithms.grammar.model import Grammar
from cantilena.algorithms.grammar.notes import NoteAutomaton

__all__ = ["Alergia", "Ecgi", "Grammar", "Ktsi", "NoteAutomaton"]
