"""How long work reports on itself, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called often with the fraction done, from 0 to 1. It cancels the work by raising."""


def silent(fraction: float) -> None:
    """The progress that nobody watches."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that takes the whole from `start` to `end`."""
    return lambda fraction: progress(start + (end - start) * fraction)
