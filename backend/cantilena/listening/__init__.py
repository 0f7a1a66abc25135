"""Blind listening studies, with no I/O: their design, stimuli, balance and analysis.

`design` is what a study fixes beforehand, and `planner` how many listeners it needs.
`stimuli` draws the melodies: it sets tunes aside (`holdout`), cuts them (`passages`), and has a
model compose their `twins`, which `surface` matches and checks for leaks. `balance` deals trials.
`analysis` scores the `answers`, and gives `intervals`, `verdicts` and a `methods` paragraph.
"""

from cantilena.listening.analysis import Results, analyse
from cantilena.listening.answers import Answer, Answers
from cantilena.listening.balance import schedule
from cantilena.listening.design import Design, Exclusions, Rules
from cantilena.listening.intervals import anytime_interval, hoeffding_epsilon
from cantilena.listening.methods import methods
from cantilena.listening.planner import Assumptions, Plan, plan
from cantilena.listening.stimuli import Pair, Preparation, draw_stimuli

__all__ = [
    "Answer",
    "Answers",
    "Assumptions",
    "Design",
    "Exclusions",
    "Pair",
    "Plan",
    "Preparation",
    "Results",
    "Rules",
    "analyse",
    "anytime_interval",
    "draw_stimuli",
    "hoeffding_epsilon",
    "methods",
    "plan",
    "schedule",
]
