"""What an interval allows one to say."""

from typing import Literal

from cantilena.listening.design import CHANCE, Design
from cantilena.listening.intervals import Interval

Verdict = Literal["distinguishable", "equivalent", "inconclusive"]


def verdict_of(interval: Interval, margin: float) -> Verdict:
    """An interval that merely contains one half shows nothing: it must also be narrow."""
    if interval.low >= CHANCE or interval.high <= CHANCE:
        return "distinguishable"
    if round(max(CHANCE - interval.low, interval.high - CHANCE), 9) <= margin:
        return "equivalent"
    return "inconclusive"


def conclusion(anytime: Interval, bootstrap: Interval | None, design: Design) -> str:
    """The verdict in plain words, with a warning if it may not hold for other melodies."""
    verdict = verdict_of(anytime, design.margin)
    rating = design.kind == "rating"
    measure = "their preference for the real ones" if rating else "their accuracy"
    span = f"{measure} lies between {anytime.low:.0%} and {anytime.high:.0%}"
    if verdict == "inconclusive":
        return f"There is not enough evidence to say whether listeners hear a difference: {span}."
    if verdict == "equivalent":
        finding = "Listeners could not tell the model’s melodies from the real ones"
        span += f", within {design.margin * 100:g} points of chance"
    elif anytime.low >= CHANCE:
        finding = (
            "Listeners rated the real melodies above the model’s"
            if rating
            else "Listeners could tell the model’s melodies from the real ones"
        )
    else:
        finding = (
            "Listeners rated the model’s melodies above the real ones"
            if rating
            else "Listeners heard a difference, but took the model’s melodies for the real ones"
        )
    general = bootstrap is not None and verdict_of(bootstrap, design.margin) == verdict
    caveat = "" if general else " That holds for these melodies; others might give another result."
    return f"{finding}: {span}.{caveat}"
