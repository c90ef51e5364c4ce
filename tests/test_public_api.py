import ast
import re
from pathlib import Path

import dabench
from dabench.registry import Registry

ROOT = Path(__file__).parents[1]


def test_every_public_name_loads_and_is_known_to_type_checkers():
    tree = ast.parse((ROOT / "dabench/__init__.py").read_text())
    typed = {
        alias.asname: node.module
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.asname
    }
    assert typed == dabench.MODULE_OF
    assert all(getattr(dabench, name).__name__ == name for name in typed if name not in ("hookimpl", "RowMap"))


def test_the_core_names_no_plugin_but_a_baseline():
    core = "\n".join(path.read_text("utf-8") for path in (ROOT / "dabench").rglob("*.py")).lower()
    registry = Registry()
    names = {claim.spec.name for kind in ("method", "dataset") for claim in registry.claims(kind)}
    words = {
        "features",
        "files",
        "fine-tuning",
        "frozen",
        "joint",
        "pretrained",
        "raw",
        "replay",
        "supervised",
        "matching",
        "shot",
        "teacher",
    }  # ordinary words too
    named = {name for name in names - words | {"dabench_plugins"} if re.search(rf"\b{name}\b", core)}
    assert named == {
        "source-only",
        "single-task",
        "student-only",
        "pretrained-features",
        "scratch",
        "naive",
        "last-label",
    }


def test_only_its_own_package_knows_a_track():
    for path in (ROOT / "dabench").rglob("*.py"):
        if path != ROOT / "dabench/__init__.py":
            imported = re.findall(
                r"dabench\.tracks\.(multitask|distillation|fewshot|transfer|continual|online)", path.read_text("utf-8")
            )
            assert set(imported) <= {path.parent.name}, path


def test_built_ins_use_the_public_api_only():
    for path in (ROOT / "plugins").rglob("*.py"):
        assert not re.search(r"(from|import) dabench\.", path.read_text("utf-8")), path


def test_dann_is_at_most_30_lines():
    assert len((ROOT / "plugins/adversarial/dann.py").read_text().splitlines()) <= 30
