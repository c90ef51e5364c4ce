import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays, scalar_dtypes

from dabench.runs import Part, Record, Run, Setting, encode_array

params = st.dictionaries(st.text(max_size=3), st.integers() | st.text(max_size=3), max_size=3)


def make_run(method_params=None, seed=0, data="d", precision="fp32", code="c", recipe=None, dataset=None):
    def part(name, params=None, code="c"):
        return Part(name=name, target=f"x:{name}", code=code, params=params or {})

    parts = {"recipe": part("recipe", recipe), "dataset": part("dataset", dataset)}
    setting = Setting(task="task", data=data, precision=precision, parts=parts)
    return Run(setting=setting, method=part("method", method_params, code), privileged=(), seed=seed)


@given(params, params)
def test_ids_are_equal_exactly_when_params_are(first, second):
    assert make_run(first).id == make_run(dict(reversed(first.items()))).id
    assert (make_run(first).id == make_run(second).id) == (first == second)


def test_everything_that_affects_a_result_is_in_its_id():
    changes = [{}, {"seed": 1}, {"data": "e"}, {"precision": "bf16"}, {"code": "d"}, {"recipe": {"steps": 1}}]
    assert len({make_run(**change).id for change in changes}) == len(changes)
    assert make_run(dataset={"file": "/home/a/x.csv"}).id == make_run(dataset={"file": "/home/b/x.csv"}).id


@given(arrays(scalar_dtypes(), (2, 3)))
def test_a_record_survives_json(array):
    run = make_run()
    record = Record(id=run.id, run=run, status="ok", arrays={"a": encode_array(array)})
    read = Record.model_validate_json(record.model_dump_json())
    assert read.run.id == run.id
    np.testing.assert_array_equal(read.array("a"), array, strict=True)
