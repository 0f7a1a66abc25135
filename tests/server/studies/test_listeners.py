import math
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import func, select

from cantilena.server.db import now
from cantilena.server.studies import trials
from cantilena.server.studies.tables import Listener, StoredTrial


def test_a_bare_client_is_counted_and_a_side_bias_cancels(study):
    for _ in range(3):
        assert [trial["number"] for trial in study.join().finish()] == [1, 2, 3, 4]
    idle, halfway = study.join(), study.join()
    results = study.read("/results")
    assert (results["listeners"], results["answers"], results["accuracy"]) == (3, 12, 0.5)
    assert results["hoeffding"]["epsilon"] == pytest.approx(math.sqrt(math.log(2 / 0.05) / 6))
    assert results["verdict"] == "inconclusive"

    assert idle.trial() == idle.trial()
    assert halfway.answer(halfway.trial()).json() == {"remaining": 3}
    assert study.read("/results")["answers"] == 13
    assert study.read()["attendance"] == {"joined": 5, "finished": 3}


@pytest.mark.parametrize("kind", ["pair", "single", "rating"])
def test_answers_are_scored_on_the_server(draft, kind):
    study = draft(kind=kind, completion_url="https://example.org/done?cc=1").open()
    sharp, contrary = study.join(), study.join()
    assert len(sharp.trial()["options"]) == (2 if kind == "pair" else 1)
    assert sharp.answer(sharp.trial(), 4 if kind == "rating" else 2).status_code == 422
    early = sharp.call("GET", "/debrief")
    assert (early.status_code, "example.org" in early.text) == (409, False)

    sharp.finish(study.real_choice)
    assert study.read("/results")["accuracy"] == 1
    contrary.finish(lambda trial: 1 - study.real_choice(trial))
    assert contrary.call("GET", "/debrief").json() == {
        "score": 0,
        "crowd_score": 1,
        "crowd_listeners": 1,
        "completion_url": "https://example.org/done?cc=1",
    }


def test_nothing_that_a_listener_gets_tells_which_is_real(study):
    right, wrong = study.join(), study.join()
    trial, other = right.trial(), wrong.trial()
    assert trial.keys() == {"id", "number", "tempo_bpm", "options"}
    for option in trial["options"]:
        assert option.keys() == {"notes"}
        shapes = {tuple((name, type(v)) for name, v in note.items()) for note in option["notes"]}
        assert shapes == {(("pitch", int), ("onset", float), ("duration", float))}
    first, second = (option["notes"] for option in trial["options"])
    assert (first[0]["pitch"], first[-1]) == (second[0]["pitch"], second[-1])

    praised = right.answer(trial, study.real_choice(trial))
    scolded = wrong.answer(other, 1 - study.real_choice(other))
    assert (praised.status_code, praised.text) == (scolded.status_code, scolded.text)
    trials = [trial, other, *right.finish(), *wrong.finish()]
    assert len({one["id"] for one in trials}) == 8
    heard = [str(option) for one in trials for option in one["options"]]
    assert {heard.count(melody) for melody in heard} == {2}
    for part in ("", "/pairs", "/results", "/answers.csv", "/stimuli.zip"):
        assert study.stranger.get(study.path + part, headers=right.headers).status_code == 401
    assert "seed" not in study.stranger.get(study.public).text


def test_listeners_reach_only_their_own_run(draft):
    study, another = draft().open(), draft().open()
    one, other = study.join(), study.join()
    assert other.answer(one.trial()).status_code == 404
    assert study.stranger.get(f"{study.public}/trial").status_code == 401
    assert study.owner.get(f"{study.public}/trial").status_code == 401
    assert study.stranger.get(f"{another.public}/trial", headers=one.headers).status_code == 401
    assert study.stranger.post(study.public, json={"consent": False}).status_code == 422
    assert study.stranger.post("/api/listen/NONE", json={"consent": True}).status_code == 404
    assert study.stranger.get(study.public.lower()).json()["trials"] == 4


def test_the_first_answer_stands_however_many_race(study):
    listener = study.join()
    trial = listener.trial()
    with ThreadPoolExecutor(8) as pool:
        codes = list(pool.map(lambda n: listener.answer(trial, n % 2).status_code, range(16)))
    assert codes in ([200, 409] * 8, [409, 200] * 8)
    assert study.read("/results")["answers"] == 1
    assert listener.trial()["number"] == 2


def test_sixty_phones_at_one_address_all_get_in_with_balanced_trials(study, engine):
    with ThreadPoolExecutor(8) as pool:
        assert len(list(pool.map(lambda _: study.join(), range(60)))) == 60
    cells = select(func.count(StoredTrial.id)).group_by(StoredTrial.pair, StoredTrial.real_first)
    with engine.connect() as connection:
        assert connection.scalars(cells).all() == [30] * 8


@pytest.mark.parametrize("kind", ["pair", "single"])
def test_a_receipt_brings_the_next_trial_when_asked(draft, kind):
    study = draft(kind=kind).open()
    listener = study.join()
    for remaining in (3, 2, 1):
        trial = listener.trial()
        receipt = listener.answer_and_ask(trial).json()
        assert receipt == {"remaining": remaining, "next": listener.trial()}
        assert listener.answer_and_ask(trial).json() == {"remaining": remaining}
    assert listener.answer_and_ask(listener.trial()).json() == {"remaining": 0}
    assert study.read()["attendance"]["finished"] == 1


@pytest.mark.parametrize("from_receipt", [False, True])
def test_an_answer_cannot_come_sooner_than_the_melodies_last(draft, monkeypatch, from_receipt):
    listener = draft(require_full_playback=True).open().join()
    start = now()

    def after(seconds):
        monkeypatch.setattr(trials, "now", lambda: start + timedelta(seconds=seconds))

    after(-100)
    first = listener.trial()
    after(0 if from_receipt else -50)
    receipt = (listener.answer_and_ask if from_receipt else listener.answer)(first).json()
    after(0)
    trial = receipt["next"] if from_receipt else listener.trial()
    ends = [option["notes"][-1] for option in trial["options"]]
    seconds = sum(note["onset"] + note["duration"] for note in ends) * 60 / trial["tempo_bpm"]
    after(seconds - 0.1)
    refusal = listener.answer(trial)
    assert (refusal.status_code, refusal.headers["Retry-After"]) == (409, "1")
    assert listener.trial() == trial
    after(seconds + 0.1)
    assert listener.answer(trial).status_code == 200


def test_withdrawing_deletes_the_run_even_after_the_close(study, engine):
    leaving, staying = study.join(prolific_pid="someone"), study.join()
    leaving.finish(), staying.finish()
    study.move("close")
    assert leaving.call("DELETE", "/run").status_code == 204
    assert leaving.call("GET", "/debrief").status_code == 401
    with engine.connect() as connection:
        assert connection.scalars(select(Listener.prolific_pid)).all() == [None]
        assert connection.scalar(select(func.count(StoredTrial.id))) == 4


def test_a_prolific_participant_gets_one_run(study):
    ids = {"prolific_pid": "p1", "prolific_study_id": "s", "prolific_session_id": "first"}
    listener = study.join(**ids)
    listener.answer(listener.trial())
    assert study.knock(**ids | {"prolific_session_id": "second"}).status_code == 409
    assert study.knock(prolific_pid="p1").status_code == 409
    assert study.join(**ids).trial()["number"] == 2
    assert study.read()["attendance"]["joined"] == 1


def test_a_full_study_lets_in_nobody_new_but_lets_the_rest_finish(draft):
    study = draft(planned_listeners=1, stop_when_full=True).open()
    quick, slow = study.join(), study.join()
    quick.finish()
    assert study.knock().status_code == 409
    assert len(slow.finish()) == 4
