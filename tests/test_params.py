from typing import Literal

import pytest

from dabench import Configurable, InputError, Param
from dabench.params import declarations, titled


class Settings(Configurable):
    learning_rate: float = Param(0.1, search=(0.1, 1), gt=0)
    steps: int = Param(10)
    kind: Literal["soft", "hard"] = Param("soft")
    sizes: tuple[int, ...] = Param((4,))


def test_spellings_of_one_value_are_one_canonical_form():
    typed = Settings(**{"Learning-Rate": "1e-3", "steps": 5.0, "kind": "HARD", "sizes": [1, 2]})
    assert typed.params == Settings(learning_rate=0.001, steps=5, kind="hard", sizes=(1, 2)).params
    assert titled("name", typed.overrides) == "name[kind=hard,learning_rate=0.001,sizes=1+2,steps=5]"
    assert typed.sizes == (1, 2)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"stpes": 1}, "Did you mean 'steps'"),
        ({"steps": 1.5}, "'steps' cannot be 1.5"),
        ({"steps": True}, "must be a number"),
        ({"learning_rate": 0}, "greater than 0"),
        ({"learning_rate": float("inf")}, "finite"),
        ({"learning_rate": "0,1"}, "cannot be '0,1'"),
        ({"kind": "hart"}, "Did you mean 'hard'"),
        ({"steps": 1, "Steps": 2}, "twice"),
    ],
)
def test_bad_values_name_their_cause(given, message):
    with pytest.raises(InputError, match=message):
        Settings(**given)


def test_a_subclass_may_change_only_a_default():
    class Slower(Settings):
        learning_rate = 0.01

    assert Slower().params["learning_rate"] == 0.01
    assert Slower(learning_rate=2).learning_rate == 2
    assert declarations(Slower)["learning_rate"].search == (0.1, 1)
    assert Settings().learning_rate == 0.1
