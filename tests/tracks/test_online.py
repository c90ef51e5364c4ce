import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

import dabench
from dabench import Domain, InputError, OnlineLearner, StreamTask
from dabench.tracks.online.track import OnlineTrack
from helpers import context_for, evaluate_on


def scores(task, method, **params):
    return evaluate_on(OnlineTrack(), task, method, params, recipe="linear").scores


@pytest.mark.parametrize("at_once", [1, 7])
def test_each_row_is_predicted_once_and_before_its_label_comes(at_once):
    class Notes(OnlineLearner):
        rows_at_once = at_once

        def fit(self, start, classes, context):
            self.known, self.asked = start.x[:, 0].tolist(), []

        def predict(self, x):
            assert x[0, 0] == len(self.known)
            self.asked += x[:, 0].tolist()
            return np.full((len(x), 2), 0.5)

        def update(self, x, labels):
            self.known += x[:, 0].tolist()
            assert self.known[-1] == self.asked[-1]

    task = StreamTask(Domain("stream", np.arange(200)[:, None], np.arange(200) % 2))
    outcome = OnlineTrack().evaluate(task, method := Notes(), (), context_for(task, recipe="linear"))
    assert (method.asked, outcome.arrays["test_labels"].shape) == (list(range(10, 200)), (50, 3))
    assert outcome.scores == {"accuracy": 0.5, "kappa_temporal": 0.5}


def test_under_a_turning_plane_a_frozen_model_is_at_chance_and_the_others_follow():
    task = dabench.dataset("drifting-plane", rows=4000, noise=0).build()
    assert scores(task, "frozen")["accuracy"] == pytest.approx(0.47, abs=0.04)
    assert scores(task, "incremental-sgd")["accuracy"] > 0.92
    # Its window's middle lies 110 rows back, and an angle a costs a / pi.
    assert scores(task, "sliding-window")["accuracy"] == pytest.approx(1 - 2 * 110 / 4000, abs=0.02)


def test_without_drift_sgd_reaches_logistic_regression():
    task = dabench.dataset("drifting-plane", rows=8000, turns=0, noise=0.2).build()
    method = evaluate_on(OnlineTrack(), task, "incremental-sgd", {"lr": 0.002}, recipe="linear").method
    peer = LogisticRegression(C=1e6).fit(task.stream.x, task.stream.y)
    assert np.abs(method.predict(task.stream.x) - peer.predict_proba(task.stream.x)).mean() < 0.03


@pytest.mark.usefixtures("real_data")
def test_repeating_the_last_label_of_electricity_gives_the_known_score():
    assert scores(dabench.dataset("electricity").build(), "last-label") == pytest.approx(
        {"accuracy": 0.853, "kappa_temporal": 0}, abs=0.003
    )


def test_a_stream_too_short_to_score_is_refused():
    with pytest.raises(InputError, match="only 40 rows"):
        OnlineTrack().check(StreamTask(Domain("stream", np.eye(40), np.arange(40) % 2)), [0])
