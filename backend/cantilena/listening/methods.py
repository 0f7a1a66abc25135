"""A study's methods paragraph, written from what was done."""

from collections.abc import Iterator

from cantilena.algorithms import find_algorithm
from cantilena.listening.analysis import Results
from cantilena.listening.design import Design, Kind
from cantilena.listening.stimuli import Preparation
from cantilena.style import Summary

_EXCLUSIONS = {
    "known_tunes": "trials in which the listener knew a tune",
    "unfinished": "listeners who did not finish",
    "failed_sound_check": "listeners who did not pass the sound check within two tries",
    "same_answer": "listeners who always gave the same answer",
}
_TASKS: dict[Kind, str] = {
    "pair": "heard a real passage and its twin and said which was real",
    "single": "heard one melody and said whether it was real or generated",
    "rating": "heard one melody and rated it very good, good, not very good or bad",
}


def methods(design: Design, preparation: Preparation, results: Results, corpus: str) -> str:
    """A paragraph to put in a paper. `corpus` is the name of the real side."""
    return " ".join([*_stimuli(design, preparation, corpus), *_procedure(design, results)])


def _stimuli(design: Design, preparation: Preparation, corpus: str) -> Iterator[str]:
    yield (
        f"The real stimuli were {preparation.pairs} passages, lasting {preparation.seconds:.0f} s "
        f"on average, from {preparation.tunes} tunes of “{corpus}” drawn at random (seed "
        f"{design.seed})."
    )
    yield (
        "Those tunes, their variants and any melody that quotes a passage were withheld from "
        "training "
        f"({'; '.join(map(_describe, preparation.models))})."
    )
    yield (
        "For each passage a model composed candidates constrained to its key, metre, register, "
        "length and first and last notes, as far as the model could meet them, and one twin was "
        "chosen automatically to balance surface features over the set."
    )
    check = preparation.leak_check
    yield (
        f"The most telling surface feature ({check.cues[0].feature}) picked out the real passage "
        f"in {check.cues[0].accuracy:.0%} of pairs (permutation p = {check.p_value:.3f})."
    )
    if not check.passed:
        yield "The stimuli therefore failed the leak check, and the study was opened despite it."
    yield from preparation.remarks
    yield "A passage and its twin were played at one tempo on one sampled piano, with no notation."


def _describe(model: Summary) -> str:
    title = find_algorithm(model.algorithm).title
    return f"“{model.name}”: {title}, trained on {model.melodies:,} melodies"


def _procedure(design: Design, results: Results) -> Iterator[str]:
    yield (
        f"In each of {design.trials} trials, listeners {_TASKS[design.kind]}, with sides, "
        "passages and models balanced and the order shuffled."
    )
    if design.require_full_playback:
        yield "Answers were accepted only after full playback."
    yield (
        f"The sample size ({design.planned_listeners}), the equivalence margin "
        f"(±{design.margin * 100:g} points) and the exclusion rules were fixed before the study "
        "opened."
    )
    rules = [
        f"{_EXCLUSIONS[name]} ({results.excluded.get(name, 0):,} of the answers)"
        for name, applied in design.exclusions
        if applied
    ]
    yield f"We excluded {', and '.join(rules)}." if rules else "Nothing was excluded."
    yield f"We analysed {results.answers:,} answers from {results.listeners:,} listeners."
    if design.kind == "rating":
        yield (
            "A listener's score is the chance that they rated a real melody above a generated one, "
            "ties counting half."
        )
    yield (
        f"Intervals are at {(1 - design.delta) * 100:g}% on the mean of listeners' scores: "
        "Hoeffding's bound, a betting confidence sequence (Waudby-Smith and Ramdas), which gives "
        "the verdict, and a bootstrap over listeners and passages."
    )
