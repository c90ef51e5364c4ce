"""Reads and writes YAML 1.2, in which `1e-3` is a number, `no` is text and a repeated key is an error."""

from io import StringIO
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from dabench.errors import InputError

MAX_BYTES = 1_000_000
MAX_VALUES = 200_000
MAX_DEPTH = 20
TOO_DEEP = f"values are nested deeper than the limit of {MAX_DEPTH}"


def read_documents(path: Path) -> list[Any]:
    """The file's documents, without the empty ones."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"the file is larger than the limit of {MAX_BYTES:,} bytes")
        yaml = YAML(typ="safe", pure=True)
        yaml.max_depth = MAX_DEPTH
        documents = [document for document in yaml.load_all(content) if document is not None]
        check_size(documents)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except MaxDepthExceededError:
        raise InputError(f"{path}: {TOO_DEEP}") from None
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, line {line}: {error.problem}") from None
    except (YAMLError, ValueError, TypeError) as error:
        raise InputError(f"{path}: {error}") from None
    return documents


def read_value(text: str) -> Any:
    """What a grid file would make of it."""
    try:
        return YAML(typ="safe", pure=True).load(text)
    except YAMLError:
        return text


def check_size(value: Any) -> None:
    """Refuse what aliases or cycles expand beyond the limits."""
    pending = [(value, 0)]
    for _ in range(MAX_VALUES):
        item, depth = pending.pop()
        if depth > MAX_DEPTH:
            raise InputError(TOO_DEEP)
        if isinstance(item, dict | list | tuple):
            pending += [(child, depth + 1) for child in (item.values() if isinstance(item, dict) else item)]
        if not pending:
            return
    raise InputError(f"there are more values than the limit of {MAX_VALUES:,}")


def dump_documents(documents: list[Any]) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.representer.ignore_aliases = lambda _: True
    yaml.width = 1000
    text = StringIO()
    yaml.dump_all(documents, text)
    return text.getvalue()
