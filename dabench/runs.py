"""A run, and the record it leaves."""

import base64
import io
import zlib
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from dabench import __version__
from dabench.hashing import digest

# Each format only adds fields that have defaults, so the earlier ones read as they are.
FORMAT = 4

# An id becomes a file name, and may come from someone else's folder.
RunId = Annotated[str, Field(pattern=r"^[0-9a-f]{20}$")]
Status = Literal["ok", "failed", "diverged", "timeout"]
# Running these again would be pointless: divergence repeats, a crash may not.
FINAL = ("ok", "diverged")


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Part(Frozen):
    """A plugin as one run uses it."""

    name: str
    target: str
    code: str
    params: dict[str, Any] = {}
    parts: dict[str, "Part"] = {}
    """The plugins that its params name, by kind."""

    @cached_property
    def id(self) -> str:
        return digest(self.model_dump())


class Setting(Frozen):
    """What all the runs that are ranked together share."""

    task: str
    data: str
    precision: str
    parts: dict[str, Part]
    """The track, dataset and recipe, by kind."""
    helpers: dict[str, Part] = {}
    """The further recipes that the track trains with, by role."""
    ranks: int = 1
    """How many processes share each run."""

    @cached_property
    def id(self) -> str:
        # The dataset's options may hold local paths. The task's name and fingerprint stand for them.
        return digest(self.model_dump(exclude={"parts": {"dataset": {"params"}}}))


class Run(Frozen):
    """Everything a worker needs. It holds no label and nothing of the grid's order."""

    setting: Setting
    method: Part
    privileged: tuple[str, ...]
    seed: int

    @cached_property
    def id(self) -> str:
        return digest(self.setting.id, self.method.id, self.privileged, self.seed)

    @property
    def kind(self) -> str:
        """Shared by the runs that differ only in their seed."""
        return self.setting.id + self.method.id

    def __str__(self) -> str:
        return f"{self.method.name} on {self.setting.task}, seed {self.seed}"


class Judgement(Frozen):
    """What the criterion plugins made of a run. Only runs of a search have one."""

    codes: dict[str, str] = {}
    """The hash of each criterion's source when it judged."""
    values: dict[str, float] = {}
    failures: dict[str, str] = {}
    collapsed: bool = False

    def is_current(self, criterion: Part) -> bool:
        return self.codes.get(criterion.name) == criterion.code


class Record(Frozen):
    format: int = FORMAT
    version: str = __version__
    id: RunId
    run: Run
    status: Status
    reason: str = ""
    traceback: str = ""
    is_out_of_memory: bool = False
    seconds: float = 0.0
    steps: int = 0
    scores: dict[str, float] = {}
    criteria: dict[str, float] = {}
    judgement: Judgement = Judgement()
    warning: str = ""
    provenance: dict[str, Any] = {}
    arrays: dict[str, str] = {}
    """Each is an .npy file, deflated, in base64."""

    @property
    def is_final(self) -> bool:
        return self.status in FINAL

    def array(self, name: str) -> np.ndarray:
        return decode_array(self.arrays[name]).copy()


def decode_array(text: str) -> np.ndarray:
    """Read-only. `np.load` would spend most of its time on a header that thousands of runs share."""
    content = zlib.decompress(base64.b64decode(text))
    start = content.index(b"\n", 10) + 1
    shape, is_fortran, dtype = _layout(content[:start])
    return np.frombuffer(content, dtype, offset=start).reshape(shape, order="F" if is_fortran else "C")


@lru_cache(maxsize=256)
def _layout(header: bytes) -> tuple[tuple[int, ...], bool, np.dtype]:
    np.lib.format.read_magic(file := io.BytesIO(header))
    return np.lib.format.read_array_header_1_0(file)


def encode_array(array: np.ndarray) -> str:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return base64.b64encode(zlib.compress(buffer.getvalue(), level=1)).decode()
