import os
from pathlib import Path

import pytest

import tlstm_keras as tk
from tlstm_keras.review import corrections
from tlstm_keras.review.actions import answer
from tlstm_keras.review.retraining import Retraining
from tlstm_keras.review.views import status_view
from tlstm_keras.shipped import FOLDER

TEXT = (
    "El perro tiene pan.\nLa niña vio el río.\nEl hombre compró sal.\nLa abuela tiene una casa.\n"
)


@pytest.fixture(autouse=True)
def package_for_the_child(monkeypatch):
    monkeypatch.setitem(os.environ, "PYTHONPATH", str(Path(tk.__file__).parents[1]))


def test_the_parser_learns_in_the_background_and_is_taken_up_the_next_day(review):
    with review(TEXT, retrain_every=3) as session:
        assert session.open(3).labels[1] == "nsubj"
        for position in range(3):
            assert session.trees_until_retraining() == 3 - position
            session.correct(position, lambda s: corrections.with_label(s, 1, "nsubj:agent"))
            version = session.entries[position].version
            status = answer(session, {"action": "accept", "version": version})["status"]
        assert status["retraining"]["progress"] is not None
        seen = set()
        while (progress := session.retraining.progress) is not None:
            seen.add(progress)
            session.retraining._watcher.join(0.01)
        assert not session.retraining.error and max(seen) > 0
        assert session.open(3).labels[1] == "nsubj:agent"
    model = Path("story.retrained.keras").absolute()

    with review(None, retrain_every=3) as session:
        assert status_view(session)["retraining"]["model"] == str(model)
        assert session.new_trees() == 0 and session.open(3).labels[1] == "nsubj:agent"
        assert session.retraining.start == FOLDER / "es.keras"
    assert not Retraining(None, FOLDER / "en.keras", model).is_retrained
    with pytest.raises(tk.InputError, match="Name the model that you began with"):
        tk.review.open_session(model, "story.txt")


def test_a_failed_training_is_reported_and_the_old_parser_stays(review, spanish):
    session = review(TEXT)
    session.retrain()
    session.retraining.wait()
    assert session.retraining.error.startswith("story.conllu: ")
    assert session.retraining.parser is spanish and session.retraining.progress is None


def test_other_trees_are_learnt_at_once_and_closing_stops_the_training(review):
    answers = Path(__file__).parents[2] / "datasets/example/story_answers.conllu"
    with review(TEXT, trees=answers, retrain_every=5) as session:
        process = session.retraining._process
        assert str(answers) in process.args and process.poll() is None
    assert process.poll() is not None and not Path("story.retrained.keras").exists()
