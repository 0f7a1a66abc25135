from fractions import Fraction

import numpy as np
import pytest

from tests.formats.samples import durations, in_turn, midi, onsets, pitches, read, reading, track

THIRD = Fraction(1, 3)
RHYTHM = [1, 0.5, 0.5, THIRD, THIRD, THIRD, 1, 0.75, 0.25, 1, 2, 0.25, 0.25, 0.5, 1.5, 0.5, 1] * 3
PITCHES = [72 - place * 5 % 12 for place in range(len(RHYTHM))]


@pytest.mark.parametrize("resolution", [24, 96, 480])
@pytest.mark.parametrize("ticks", [1, 2])
def test_a_legato_line_keeps_every_note_on_the_grid(resolution, ticks):
    falling = [72, 71, 69, 67, 65, 64, 62, 60]
    notes = [(pitch, start, end + ticks / resolution) for pitch, start, end in in_turn(falling)]
    melody = read("a.mid", midi(track(notes), resolution=resolution))
    assert (pitches(melody), onsets(melody)) == (falling, list(range(8)))
    assert durations(melody) == [1] * 8


@pytest.mark.parametrize("resolution", [96, 120, 480, 1024])
def test_whole_notes_released_early_are_whole(resolution):
    notes = in_turn([60, 62, 64, 65], 4, sounding=0.95)
    melody = read("a.mid", midi(track(notes), resolution=resolution))
    assert (onsets(melody), durations(melody)) == ([0, 4, 8, 12], [4] * 4)


@pytest.mark.parametrize("sounding", [0.8, 0.9, 0.95, 0.998])
def test_early_releases_do_not_swallow_true_rests(sounding):
    lengths = [1, 1, 1.5, 0.5, 3, 1, 0.5, 0.5, 0.75, 0.25, 2]
    notes = in_turn([60, 62, 64, None, 65, None, 67, 69, 71, None, 72], lengths, sounding)
    assert durations(read("a.mid", midi(track(notes)))) == [1, 1, 1.5, 3, 0.5, 0.5, 0.75, 2]


@pytest.mark.parametrize("resolution", [100, 256, 1024])
def test_tuplets_that_the_resolution_cannot_hold_are_made_exact(resolution):
    lengths = [1, *[THIRD] * 3, *[Fraction(1, 5)] * 5, *[Fraction(1, 7)] * 7, 1]
    data = midi(track(in_turn(range(60, 77), lengths)), resolution=resolution)
    assert durations(read("a.mid", data)) == lengths


def test_an_exact_file_is_unchanged_and_draws_no_remark():
    notes = in_turn([60, None, 62, None, 64], [3.75, 0.25, 0.875, 0.125, 1], start=2.5)
    result = reading("a.mid", midi(track(notes)))
    assert onsets(result.melodies[0]) == [2.5, 6.5, 7.5]
    assert durations(result.melodies[0]) == [3.75, 0.875, 1]
    assert not any("uantised" in remark for remark in result.reports[0].remarks)


def played(seed, clock):
    rng = np.random.default_rng(seed)
    notes = []
    for pitch, start, end in in_turn(PITCHES, RHYTHM, start=4):
        error, length = rng.normal(0, 0.02), (end - start) * rng.uniform(0.85, 1.08)
        notes.append((pitch, clock(start) + error, clock(start + length) + error))
    return reading("a.mid", midi(track(notes)))


@pytest.mark.parametrize("seed", range(3))
def test_playing_to_a_click_is_put_on_a_grid_that_keeps_triplets(seed):
    melody = played(seed, lambda time: time + 0.03).melodies[0]
    assert (pitches(melody), durations(melody), onsets(melody)[0]) == (PITCHES, RHYTHM, 4)


@pytest.mark.parametrize("seed", range(3))
def test_playing_in_free_time_and_slowing_down_gives_the_written_rhythm(seed):
    result = played(seed, lambda time: 1.13 * time + 0.003 * time**2)
    assert (pitches(result.melodies[0]), durations(result.melodies[0])) == (PITCHES, RHYTHM)
    assert "free time" in result.reports[0].remarks[0]


def test_a_spread_chord_gives_its_top_note_and_a_crushed_note_is_dropped():
    chord = [(60, 3.98, 4.95), (64, 4, 4.95), (67, 4.02, 4.95)]
    crushed = [(74, 4.985, 5.002), (72, 5, 5.95)]
    melody = read("a.mid", midi(track(in_turn([60, 62, 64, 65], sounding=0.95) + chord + crushed)))
    assert (pitches(melody), durations(melody)) == ([60, 62, 64, 65, 67, 72], [1] * 6)


def test_exact_tuplets_among_many_rests_are_unchanged():
    lengths = [Fraction(1, 5)] * 5 + [Fraction(1, 4), Fraction(3, 4), THIRD, 2 * THIRD]
    notes = in_turn([60, None, None, 62, None, None, 64, None, 65], lengths)
    melody = read("a.mid", midi(track(notes)))
    assert [note[:3] for note in melody.notes] == [
        (p, start, end - start) for p, start, end in notes
    ]


def test_onsets_moved_at_random_with_their_lengths_kept_are_put_back():
    moves = np.random.default_rng(0).normal(0, 0.015, len(RHYTHM))
    notes = zip(in_turn(PITCHES, RHYTHM, start=4), np.rint(moves * 480) / 480, strict=True)
    melody = read("a.mid", midi(track([(p, a + move, b + move) for (p, a, b), move in notes])))
    assert (pitches(melody), durations(melody)) == (PITCHES, RHYTHM)


@pytest.mark.parametrize(
    ("swing", "written"), [(0.58, Fraction(1, 2)), (0.63, 2 * THIRD), (2 / 3, 2 * THIRD)]
)
def test_swing_is_read_as_even_eighths_or_triplets(swing, written):
    melody = read("a.mid", midi(track(in_turn(PITCHES[:32], [swing, 1 - swing] * 16, 0.9))))
    assert durations(melody) == [written, 1 - written] * 16


@pytest.mark.parametrize("ticks", [-30, -20, 30, 60])
def test_a_steady_gap_or_overlap_is_no_part_of_any_length(ticks):
    notes = [(p, onset, end + ticks / 480) for p, onset, end in in_turn(PITCHES, RHYTHM)]
    assert durations(read("a.mid", midi(track(notes)))) == RHYTHM
