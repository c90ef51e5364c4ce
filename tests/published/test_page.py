"""The published page in headless Chromium."""

import re
from pathlib import Path

import numpy as np
import pytest

import dabench
from browser import chromium
from dabench import Dataset
from dabench.store import Store
from helpers import lab_grid

HOSTILE = '"><img src=x onerror=alert(1)></script></svg>$\\x$'
FIRST_TASK = "#tasks ~ section"


def test_the_page_sorts_filters_and_fits_a_phone(lab, in_process):
    methods = ["source-only", {"name": "recentre", "label": HOSTILE}, "coral", "target-only", "faulty"]
    tasks = [{"dataset": "blobs", "shift": 1 + each / 4} for each in range(6)]
    lines = dabench.run(lab_grid(*methods, tasks=tasks), "lab").query("metric == 'accuracy'")
    first = lines[lines.task == lines.task.min()].set_index("method")
    board = dabench.publish("lab")
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", (board / "index.html").read_text("utf-8"))
    with chromium() as browser:

        def column(number):
            return browser.texts(f"{FIRST_TASK} tbody td:nth-child({number})")[: len(methods)]

        browser.open(board.parent / "index.html")
        browser.do("click", "h3 a")
        assert browser.value("document.title") == "lab"
        assert browser.value("document.images.length") == 0
        assert HOSTILE in column(2)
        assert "coral: Sun et al. 2016" in browser.texts("li")
        captions = [caption.split(".")[0] for caption in browser.texts("figure:has(svg) figcaption")]
        assert captions == ["Critical differences"] + ["Score against compute"] * 6
        assert any("onerror" in text or "…" in text for text in browser.texts("svg text"))
        assert len(browser.texts(".heat tbody td")) == 6 * 5
        assert any("share domains" in note for note in browser.texts(".block .note"))

        row = f"document.querySelector('{FIRST_TASK} tr[data-method=coral]')"
        zero, low, gain, high = (
            browser.value(f"{row}.querySelector('{tag}').getBoundingClientRect().{side}")
            for tag, side in (("s", "left"), ("i", "left"), ("b", "left + 4"), ("i", "right"))
        )
        drawn = (np.array([low, high]) - zero) / (gain - zero) * first.gain["coral"]
        assert drawn == pytest.approx(first.loc["coral", ["gain_low", "gain_high"]].tolist(), rel=0.05)

        for sign in (1, -1):
            browser.do("click", f"{FIRST_TASK} th:nth-child(3) button")
            assert (sign * first["mean"][column(2)].round(3)).is_monotonic_increasing
        browser.do("click", f"{FIRST_TASK} th:nth-child(1) button")
        assert column(1)[0] == "1"
        assert column(1)[-2:] == ["", ""]

        browser.do("type", "input[name=method]", "CORAL, source")
        browser.do("type", "input[name=task]", "1.25")
        assert browser.texts(f"{FIRST_TASK} tbody td:nth-child(2)") == ["coral", "source-only"]
        assert len(browser.texts(".heat tbody td")) == 2

        browser.open(board / "index.html", width=360, height=700)
        assert browser.value("document.documentElement.scrollWidth") == 360
        assert browser.do("errors") == []


class OwnDigits(Dataset):
    def build(self):
        return dabench.dataset("font-digits").build()


def test_the_page_holds_weights_features_and_sheets_but_no_image_of_ones_own_data(in_process, monkeypatch):
    monkeypatch.setattr("dabench.tracks.adaptation.pictures.DRAWN_ROWS", 30)
    images = {
        "recipe": {"name": "plain", "steps": 3},
        "tasks": ["font-digits", OwnDigits],
        "methods": ["source-only", "cycada"],
    }
    line = {"recipe": "linear", "tasks": "sinc-regression", "methods": ["source-only", "gaussian"]}
    dabench.run([images | {"seeds": 1}, line | {"seeds": 1}], "out")
    page = (dabench.publish("out") / "index.html").read_text("utf-8")
    counts = {"Images by cycada": 1, "Its sheets are left out": 1, "The features of": 2, "The weight of a source": 1}
    assert {caption: page.count(f"<figcaption>{caption}") for caption in counts} == counts
    assert all(source.startswith("data:image/png") for source in re.findall('<img src="(.*?)"', page))
    page = (dabench.publish("out", all_images=True) / "index.html").read_text("utf-8")
    assert page.count("<figcaption>Images by cycada") == 2

    store = Store(Path("out"))
    (weighted,) = (each for each in map(store.record, store.ids()) if each.run.method.name == "gaussian")
    x, weights, truth = weighted.array("weight_curve").T
    exact = np.exp(2 * (x - 1) ** 2 - 8 * (x - 2) ** 2)
    assert truth / truth.sum() == pytest.approx(exact / exact.sum(), abs=1e-4)
    assert np.corrcoef(weights, truth)[0, 1] > 0.99
