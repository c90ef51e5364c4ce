import json

import pytest

import dabench
from dabench import InputError, Spec
from dabench.registry import KINDS, Registry
from helpers import lab_grid

CLAIMS_DANN = """
from dabench import Spec, hookimpl

@hookimpl
def dabench_methods():
    return [Spec("DANN", "rival.method:DANN")]
"""


def test_built_ins_come_through_the_entry_point():
    registry = Registry()
    assert registry.broken == []
    for kind in KINDS:
        assert {claim.provider for claim in registry.claims(kind)} == {"dabench (dabench_plugins)"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("raise RuntimeError('no licence')", "RuntimeError: no licence"),
        ("import sys; sys.exit(3)", "SystemExit: 3"),
        (CLAIMS_DANN.replace("dabench_methods", "dabench_method"), "dabench_method"),
        (CLAIMS_DANN.replace("rival.method:DANN", "rival.method.DANN"), "module:Class"),
        (CLAIMS_DANN.replace('Spec("DANN", "rival.method:DANN")', "dict"), "must return Spec objects"),
    ],
)
def test_a_broken_plugin_costs_only_itself(install, cli, text, cause):
    install("a_broken", __init__=text)
    result = cli("list", "methods", "--json")
    assert "dann" in [entry["name"] for entry in json.loads(result.stdout)]
    assert "a_broken" in result.stderr
    assert cause in result.stderr
    with pytest.raises(InputError, match=r"(?s)unknown method 'theirs'.*a_broken"):
        Registry().get("method", "theirs")


def test_a_clash_is_an_error_that_names_both(install, cli):
    install("rival", __init__=CLAIMS_DANN)
    with pytest.raises(InputError, match=r"dabench \(dabench_plugins\) and rival \(rival\)"):
        Registry().get("method", "dann")
    assert Registry().get("method", "mdd").name == "mdd"
    assert "rival (rival)" in cli("list", "methods", status=2).stderr


def test_a_missing_dependency_disables_only_its_plugin(lab, cli):
    assert "Unavailable: pip install no-such-package" in cli("list", "methods").stdout
    with pytest.raises(InputError, match="pip install no-such-package"):
        dabench.run(lab_grid("exotic"))
    assert Registry().get("method", "recentre")


def test_a_method_that_fails_to_import_is_refused_with_its_cause(lab):
    with pytest.raises(InputError, match="the licence server is down"):
        dabench.run(lab_grid("source-only", "unimportable"))


def test_one_string_is_not_taken_for_a_tuple_of_needs():
    with pytest.raises(ValueError, match="tuple"):
        Spec("mine", "mine:Mine", needs="images")
