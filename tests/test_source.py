import py_compile

import pytest

from dabench.registry import Registry
from dabench.source import dependencies, is_reusable, load, source_hash


@pytest.mark.parametrize(
    "statement",
    [
        "from . import helper",
        "from .helper import VALUE",
        "import mine.helper",
        "from mine import helper as h",
        "def later():\n    from .middle import VALUE",
    ],
)
def test_the_hash_follows_imports_and_nothing_else(install, statement):
    folder = install(
        "mine", __init__="", method=statement, middle="from .helper import *", helper="VALUE = 1", other="X = 1"
    )
    before = source_hash("mine.method:Method")
    (folder / "other.py").write_text("X = 2")
    (folder / "__init__.py").write_text("# one more method is registered")
    assert source_hash("mine.method:Method") == before
    (folder / "helper.py").write_text("VALUE = 2")
    assert source_hash("mine.method:Method") != before


def test_the_hash_follows_imports_into_a_folder_without_an_init_file(install):
    folder = install("mine", __init__="", method="from .parts.loss import VALUE")
    (folder / "parts").mkdir()
    (folder / "parts/loss.py").write_text("VALUE = 1")
    assert set(dependencies("mine.method")) == {"mine.method", "mine.parts.loss"}


def test_line_endings_do_not_change_the_hash(install):
    folder = install("mine", __init__="", method="A = 1\nB = 2\n")
    before = source_hash("mine.method")
    (folder / "method.py").write_bytes(b"A = 1\r\nB = 2\r\n")
    assert source_hash("mine.method") == before


def test_a_method_depends_on_training_code_but_not_on_other_methods_or_the_board():
    modules = set(dependencies(Registry().get("method", "dann").target))
    assert {"dabench.training.module", "dabench.training.adversarial", "dabench.tracks.adaptation.deep"} <= modules
    assert [name for name in modules if not name.startswith("dabench.")] == ["dabench_plugins.adversarial.dann"]
    for kind in ("method", "dataset", "recipe", "backbone", "track"):
        for claim in Registry().claims(kind):
            assert not [name for name in dependencies(claim.spec.target) if "board" in name or "engines" in name]


def test_code_without_source_is_never_reusable(install):
    folder = install("mine", __init__="", method="class Method: ...", user="from . import method")
    assert is_reusable(source_hash("mine.user"))
    py_compile.compile(folder / "method.py", folder / "method.pyc")
    (folder / "method.py").unlink()
    assert not is_reusable(source_hash("mine.method:Method"))
    assert not is_reusable(source_hash("mine.user"))


def test_a_long_lived_process_loads_the_edited_source(install):
    folder = install(
        "mine", __init__="", helper="VALUE = 1", method="from . import helper\nclass Method: value = helper.VALUE"
    )
    assert load("mine.method:Method")[0].value == 1
    (folder / "helper.py").write_text("VALUE = 22")
    assert load("mine.method:Method")[0].value == 22
