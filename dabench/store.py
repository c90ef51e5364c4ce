"""An output folder: its manifest, one file for each record, and the board's files."""

import json
import os
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import islice, starmap
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from pydantic import ValidationError

from dabench.errors import InputError
from dabench.files import check_ownership, remove_partials, write_atomically
from dabench.results import Result, read_result
from dabench.rows import Manifest
from dabench.runs import FORMAT, Record

MANIFEST = "dabench-manifest.json"
BOARD_FILES = ("leaderboard.csv", "runs.csv", "grid.yaml", "index.html")
READERS, BATCH = 8, 32

Stored = TypeVar("Stored", Manifest, Record)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder, self.curves, self._records = folder, folder.absolute() / "curves", folder / "records"

    def check_ownership(self) -> None:
        is_ours = (self.folder / MANIFEST).exists()
        check_ownership(self.folder, BOARD_FILES, BOARD_FILES if is_ours else ())
        if is_ours and not (self.folder / MANIFEST).read_bytes().startswith(b'{"format":%d,' % FORMAT):
            _read(self.folder / MANIFEST, Manifest)  # refuses a newer format

    @contextmanager
    def writing(self, manifest: Manifest) -> Iterator[None]:
        """Take the folder for this process and make `manifest` the one that counts."""
        self.check_ownership()
        lock = FileLock(self.folder / ".dabench.lock", blocking=False)
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"another dabench is writing to {self.folder}. Wait, or choose another folder") from None
        try:
            for folder in (self.folder, self._records):
                remove_partials(folder)
            write_atomically(self.folder / MANIFEST, manifest.model_dump_json())
            yield
        finally:
            lock.release()

    def manifest(self) -> Manifest:
        path = self.folder / MANIFEST
        if not path.is_file():
            raise InputError(f"{self.folder} is not a folder of dabench results: it has no {MANIFEST}")
        if (manifest := _read(path, Manifest)) is None:
            raise InputError(f"{path} is damaged. Run the grid again to restore it; finished runs are kept")
        return manifest

    def record(self, run_id: str) -> Record | None:
        """None if the run has not finished, or its file is damaged."""
        record = _read(self._path(run_id), Record)
        return record if record and record.id == run_id else None

    def results(self, run_ids: Sequence[str]) -> Iterator[Result | None]:
        """Like `record`, for each in turn. Threads read ahead, or the wait for the disk would dominate."""
        batches = (run_ids[start : start + BATCH] for start in range(0, len(run_ids), BATCH))
        with ThreadPoolExecutor(READERS) as readers:
            coming = (readers.submit(self._contents, batch) for batch in batches)
            ahead = deque(islice(coming, READERS))
            while ahead:
                ahead.extend(islice(coming, 1))
                yield from starmap(self._result, ahead.popleft().result())

    def _contents(self, run_ids: Sequence[str]) -> list[tuple[str, bytes]]:
        found = dict.fromkeys(run_ids, b"")
        for run_id in found:
            with suppress(FileNotFoundError):
                found[run_id] = self._path(run_id).read_bytes()
        return [(run_id, found[run_id]) for run_id in run_ids]

    def _result(self, run_id: str, content: bytes) -> Result | None:
        with suppress(ValueError, zlib.error):
            if (result := read_result(content)).format in range(1, FORMAT + 1):
                return result if result.id == run_id else None
        if content:
            self.record(run_id)  # refuses a newer format
        return None

    def save(self, record: Record) -> None:
        write_atomically(self._path(record.id), record.model_dump_json(indent=1))

    def discard(self, run_id: str) -> None:
        self._path(run_id).unlink(missing_ok=True)

    def ids(self) -> set[str]:
        """Of the files that are there, whole or not."""
        names = os.listdir(self._records) if self._records.is_dir() else ()  # noqa: PTH208 (far faster)
        return {name.removesuffix(".json") for name in names}

    def _path(self, run_id: str) -> Path:
        return self._records / f"{run_id}.json"


def _read(path: Path, model: type[Stored]) -> Stored | None:
    try:
        content = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    if isinstance(content, dict) and content.get("format", FORMAT) not in range(1, FORMAT + 1):
        raise InputError(
            f"{path} has format {content['format']}, but this dabench reads up to {FORMAT}. Upgrade dabench"
        )
    try:
        return model.model_validate(content)
    except ValidationError:
        return None
