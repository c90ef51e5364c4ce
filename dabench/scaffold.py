"""Writes a small package around one working plugin."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path

from jinja2 import StrictUndefined, Template

from dabench import MODULE_OF
from dabench.errors import InputError
from dabench.names import hyphenated, match_name
from dabench.registry import Registry, resource_path

KINDS = ("method", "dataset")
NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*")
MAX_NAME = 50


def write_package(name: str, track: str, kind: str, parent: Path) -> list[Path]:
    """Into the new or empty folder `name`. Returns its files."""
    if not NAME.fullmatch(name) or len(name) > MAX_NAME:
        raise InputError(f"the name must be at most {MAX_NAME} letters, numerals and single dashes, such as my-{kind}")
    registry, kind, folder = Registry(), match_name(kind, KINDS, "kind"), parent / name
    track = registry.get("track", track).name
    package = "dabench_" + hyphenated(name).replace("-", "_")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(f"{folder} exists already. Choose another name, or remove it")
    if taken := next((each for each in (kind, "grid") if registry.has(each, name)), find_spec(package) and "package"):
        raise InputError(f"there is a {taken} called {name!r} already. Choose another name")
    templates = resource_path(registry.get("template", track))
    common = Path(__file__).with_name("templates")
    sources = {
        "pyproject.toml": common / "pyproject.toml",
        "README.md": common / "README.md",
        ".gitignore": common / "gitignore",
        f"src/{package}/__init__.py": common / "hooks.py",
        f"src/{package}/{kind}.py": templates / f"{kind}.py",
        f"src/{package}/grid.yaml": templates / "grid.yaml",
        f"tests/test_{package}.py": common / "test.py",
    }
    values = {"name": name, "package": package, "track": track, "kind": kind, "Class": _class_name(name)}
    texts = {folder / path: _render(source, values) for path, source in sources.items()}
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
    return list(texts)


def _class_name(name: str) -> str:
    """Not one that Python or the templates' imports have taken."""
    title = "".join(word[0].upper() + word[1:] for word in re.split("[-_]", name))
    return f"My{title}" if keyword.iskeyword(title) or title in (*MODULE_OF, "Tensor", "Mapping") else title


def _render(source: Path, values: dict[str, str]) -> str:
    text = source.with_name(f"{source.name}.jinja").read_text("utf-8")
    return Template(text, undefined=StrictUndefined, keep_trailing_newline=True, trim_blocks=True).render(values)
