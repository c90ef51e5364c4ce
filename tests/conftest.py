import gc
import os
import shutil
import subprocess
import sys
from importlib import invalidate_caches
from pathlib import Path

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from dabench import libraries
from dabench.cli import app
from dabench.data.catalogue import read_catalogue
from dabench.engines import ENGINES

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

REAL_DATA = os.environ.get("DABENCH_DATA") and Path(os.environ["DABENCH_DATA"]).resolve()
FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DABENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DABENCH_OFFLINE", "1")
        patch.delenv("DABENCH_DATA", raising=False)
        yield


def pytest_collection_finish():
    gc.freeze()  # or each collection would walk through all of torch's objects


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("no GPU")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def real_data(monkeypatch):
    if not REAL_DATA or not all((REAL_DATA / name).is_dir() for name in read_catalogue()):
        pytest.skip("set DABENCH_DATA to a folder that holds every data set of datasets.yaml")
    monkeypatch.setenv("DABENCH_DATA", str(REAL_DATA))
    return REAL_DATA


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a package with a dabench entry point, as pip would, for this process and its children."""
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", str(site))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    names = []

    def install(name, **modules):
        (site / name).mkdir(exist_ok=True)
        for module, text in modules.items():
            (site / name / f"{module}.py").write_text(text)
        info = site / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[dabench]\nplugin = {name}\n")
        names.append(name)
        invalidate_caches()
        libraries.plugin_packages.cache_clear()
        return site / name

    yield install
    for module in [module for module in sys.modules if module.partition(".")[0] in names]:
        del sys.modules[module]


@pytest.fixture
def lab(install):
    """A stranger's package whose plugins need no torch, so that their runs take milliseconds."""
    folder = install("lab")
    shutil.copytree(FIXTURES / "lab_package", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture
def in_process(monkeypatch):
    monkeypatch.setitem(ENGINES, "local", "helpers:InProcess")


@pytest.fixture
def inline_cli(in_process):
    """The command, without a new process's imports."""

    def call(*arguments, status=0):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return call


@pytest.fixture
def cli():
    def call(*arguments, status=0):
        result = subprocess.run(
            [sys.executable, "-m", "dabench", *map(str, arguments)], capture_output=True, encoding="utf-8", timeout=300
        )
        assert result.returncode == status, result.stdout + result.stderr
        assert "Traceback" not in result.stderr
        return result

    return call
