"""A table gives the same rows however it was saved, or else a message that names the cause."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dabench import InputError
from dabench.userdata.loading import load
from dabench.userdata.options import FileOptions
from dabench.userdata.table import Reading, from_frame


def patients(seed, rows=60):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "Blood Pressure": rng.normal(120, 15, rows).round(1),
            "dose": np.where(rng.random(rows) < 0.2, np.nan, rng.normal(0, 2000, rows).round(2)),
            "ward": rng.choice(["north", "south, upper", "öst"], rows),
            "outcome": rng.choice(["ill", "well"], rows),
        }
    )


SOURCE, TARGET = patients(0), patients(1)


def read(source=SOURCE, target=TARGET, label="outcome", **options):
    return load([source], target, FileOptions(label=label, **options))


def saved(text, name="source.csv"):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return name


def csv(frame, **options):
    return frame.to_csv(index=False, **options)


def with_thousands(frame, separator, mark):
    table = str.maketrans(",.", separator + mark)
    numbers = frame.select_dtypes("number")
    return frame.assign(**numbers.map(lambda value: f"{value:,}".translate(table), na_action="ignore"))


FORMS = {
    "plain": csv,
    "tabs": lambda frame: csv(frame, sep="\t"),
    "semicolons and decimal commas": lambda frame: csv(frame, sep=";", decimal=","),
    "commas and decimal commas": lambda frame: csv(frame, decimal=","),
    "thousands": lambda frame: csv(with_thousands(frame, ",", ".")),
    "german thousands": lambda frame: csv(with_thousands(frame, ".", ","), sep=";"),
    "byte-order mark": lambda frame: "\ufeff" + csv(frame, quoting=1, lineterminator="\r\n"),
    "title rows": lambda frame: "Patients; by outcome\nexported 2024, May\n,,,\n" + csv(frame),
    "excel's separator line": lambda frame: "sep=;\n" + csv(frame, sep=";"),
    "empty rows": lambda frame: csv(frame).replace("\n", "\n\n,,,\n", 5) + ",,,\n\n",
    "empty columns": lambda frame: csv(frame).replace("\n", ",,\n"),
    "header's case": lambda frame: csv(frame.rename(columns=lambda name: f" {name.upper().replace(' ', '_')}")),
    "other order": lambda frame: csv(frame[frame.columns[::-1]]),
    "row numbers": lambda frame: frame.to_csv(),
    "header repeated": lambda frame: csv(frame[:30]) + csv(frame[30:]),
    "gaps spelt out": lambda frame: csv(frame, na_rep="N/A"),
    "categories' case": lambda frame: csv(frame.assign(ward=frame.ward.str.title() + ". ")),
}


def assert_same(data, clean):
    np.testing.assert_array_equal(data.encoding.x, clean.encoding.x)
    np.testing.assert_array_equal(data.labels.source, clean.labels.source)
    np.testing.assert_array_equal(data.labels.target, clean.labels.target)
    assert data.labels.classes == clean.labels.classes


def test_a_clean_table_gives_its_own_values():
    data = read()
    x = pd.DataFrame(data.source, columns=data.encoding.columns)
    assert list(x) == ["Blood Pressure", "dose", "dose is missing", "ward=north", "ward=o\u0308st", "ward=south, upper"]
    np.testing.assert_allclose(x[["Blood Pressure", "dose"]], SOURCE[["Blood Pressure", "dose"]], rtol=1e-6)
    np.testing.assert_array_equal(x["ward=north"], SOURCE.ward == "north")
    assert [data.labels.classes[int(number)] for number in data.labels.target] == list(TARGET.outcome)


@pytest.mark.parametrize("form", FORMS)
def test_each_way_of_saving_gives_the_same(form):
    assert_same(read(saved(FORMS[form](SOURCE)), saved(csv(TARGET), "target.csv")), read())
    assert_same(read(saved(csv(SOURCE)), saved(FORMS[form](TARGET), "target.csv")), read())


def test_parquet_and_one_file_with_a_domain_column_give_the_same():
    SOURCE.astype({"ward": "category"}).set_index(np.arange(60)[::-1] * 2).to_parquet("source.parquet")
    assert_same(read("source.parquet"), read())
    both = pd.concat([TARGET.assign(site="Field"), SOURCE.assign(site="lab")])
    assert_same(read("LAB", "field", file=saved(csv(both)), domain="Site"), read())
    assert_same(read("others", "field", file="source.csv", domain="site"), read())


@given(st.lists(st.integers(-(10**9), 10**9), min_size=2, max_size=20), st.sampled_from([",.", ".,", " ,", "'."]))
def test_numbers_survive_any_marks(cents, marks):
    frame = pd.DataFrame({"price": [f"{each / 100:,.2f}".translate(str.maketrans(",.", marks)) for each in cents]})
    np.testing.assert_array_equal(from_frame("", frame, Reading()).columns["price"], np.array(cents) / 100)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["(1.5)", "2", "3-"], [-1.5, 2, -3]),
        (["12%", "7.5%"], [0.12, 0.075]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["\N{MINUS SIGN}1e-3", "-", "2"], [-0.001, np.nan, 2]),
    ],
)
def test_numbers_as_people_type_them(cells, values):
    np.testing.assert_allclose(from_frame("", pd.DataFrame({"x": cells}), Reading()).columns["x"], values)


def test_an_ambiguous_mark_is_asked_about():
    frame = pd.DataFrame({"mass": [f"{row % 9 + 1},{row + 100}" for row in range(60)], "outcome": SOURCE.outcome})
    files = saved(csv(frame, sep=";")), saved(csv(frame, sep=";"), "target.csv")
    with pytest.raises(InputError, match="'1,100' may have a decimal mark or a thousands separator"):
        read(*files)
    assert [read(*files, decimal=mark).source[0, 0] for mark in ("comma", "point")] == pytest.approx([1.1, 1100])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "it is empty"),
        (csv(SOURCE[:0]), "no rows below its header"),
        (csv(SOURCE).encode("utf-16"), "not UTF-8"),
        (csv(SOURCE).encode("cp1252"), "not UTF-8"),
        (csv(SOURCE).replace("outcome", "outcomes"), "Did you mean 'outcomes'"),
        (csv(SOURCE).replace("ward", "DOSE"), "the columns 'dose' and 'DOSE' have one name"),
        (csv(SOURCE) + "120,1,north,ill,extra\n", "has 5 fields, and not 4"),
        (csv(SOURCE) + "12O,1,north,ill\n", "'Blood Pressure': data row 61 holds '12O'"),
        (csv(SOURCE) + "1e60,1,north,ill\n", "too large"),
        (csv(SOURCE) + "Total,1,,\n", "looks like a total"),
        (csv(SOURCE.assign(ward="north")).replace(",north", ',"north', 1), "fields|quote"),
        (csv(SOURCE.assign(outcome="ill")), "only one class"),
        (csv(SOURCE.assign(outcome=[f"p{row}" for row in range(60)])), "Is it the right column"),
        (csv(SOURCE.set_axis(["a", "b", "c", "outcome"], axis=1)), "no column in common"),
    ],
    ids=lambda value: re.sub(r"\W+", "-", str(value)[:25]),
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(InputError, match=message):
        read(saved(content))


def test_the_target_teaches_the_encoding_nothing():
    other = TARGET.assign(ward="west", dose=1.0, outcome="unheard of")
    assert read(target=other).encoding.columns[:3] == read().encoding.columns[:3]
    np.testing.assert_array_equal(read(target=other, keep="ward").source, read().source)
    assert not read(target=other, keep="ward").target[:, 3:].any()


def test_free_text_becomes_words():
    def notes(frame):
        return frame.assign(note=[f"Seen on day {row}, feels {each}." for row, each in enumerate(frame.outcome)])

    data = read(notes(SOURCE), notes(TARGET))
    np.testing.assert_array_equal(data.target[:, data.encoding.columns.index("note has ill")], TARGET.outcome == "ill")


@pytest.mark.parametrize(
    ("name", "ours", "theirs", "reason"),
    [
        ("patient", np.arange(60), np.arange(60, 120), "an identifier"),
        ("code", [f"A{row}" for row in range(60)], [f"B{row}" for row in range(60)], "an identifier"),
        ("batch", np.arange(60) % 3, np.arange(60) % 3 + 3, "alone tells the domains apart"),
        ("scanner", ["a", "b"] * 30, ["c"] * 60, "alone tells the domains apart"),
        ("stamp", np.linspace(0, 1, 60), np.linspace(2, 3, 60), "alone tells the domains apart"),
        ("site", "lab", "field", "constant in the source"),
        ("seen", ["2024-01-31", "3 Feb 2024"] * 30, "2025-01-01", "dates or times"),
    ],
)
def test_columns_that_only_mark_a_row_or_domain_are_left_out(name, ours, theirs, reason):
    frames = SOURCE.assign(**{name: ours}), TARGET.assign(**{name: theirs})
    assert_same(data := read(*frames), read())
    assert reason in data.encoding.left_out[name]


def test_a_measurement_that_separates_the_domains_stays():
    source, target = (each.assign(fever=(each.outcome == "ill") + each.index / 500) for each in (SOURCE, TARGET))
    assert "fever" in read(source, target.assign(fever=target.fever + 5)).encoding.columns


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        (["yes", "no"] * 30, ["no", "yes"]),
        (["Yes", "no", "Yes", "yes ", "no"] * 12, ["no", "Yes"]),
        ([-1, 1] * 30, [-1, 1]),
        (["03", "07"] * 30, ["03", "07"]),
        (["+", "-"] * 30, ["+", "-"]),
        (list(range(1, 11)) * 6, list(range(1, 11))),
        (np.linspace(0, 1, 60), None),
        (np.arange(60) * 7, None),
        (np.repeat([3, 4, 5, 6, 7], [2, 12, 30, 13, 3]), None),
    ],
)
def test_classes_are_told_from_values_and_keep_their_spelling(labels, classes):
    assert read(saved(csv(SOURCE.assign(outcome=labels))), TARGET.drop(columns="outcome")).labels.classes == classes
