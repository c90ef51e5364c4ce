"""Finds a data set's raw files and decides whether to trust them. The checksum policy lives here alone."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from filelock import FileLock

from dabench.data.catalogue import Publication, read_catalogue
from dabench.data.download import download
from dabench.errors import InputError
from dabench.files import cache_folder
from dabench.names import match_name


@dataclass(frozen=True)
class RawFile:
    path: Path
    checksum: str
    local_copy: bool
    """Not the publisher's bytes, but listed in the data folder's own SHA256SUMS."""


@dataclass(frozen=True)
class RawData:
    name: str
    publication: Publication
    files: dict[str, RawFile]

    def __getitem__(self, file: str) -> Path:
        return self.files[file].path

    @property
    def checksums(self) -> list[str]:
        return [file.checksum for file in self.files.values()]

    @property
    def is_local_copy(self) -> bool:
        return any(file.local_copy for file in self.files.values())

    def origin(self, rows: int) -> str:
        """What results must say about these files, given the rows they hold. Nothing for the publisher's own."""
        if not self.is_local_copy:
            return ""
        if rows < self.publication.rows:
            return f"{self.name} subset: local copy, {rows} of {self.publication.rows} rows"
        return f"{self.name}: local copy, {rows} rows"


def fetch(name: str) -> RawData:
    """The verified files of a catalogue entry, downloaded if they are not here yet."""
    catalogue = read_catalogue()
    name = match_name(name, catalogue, "data set")
    publication = catalogue[name]
    files = {file: find(name, file, publication) or _obtain(name, file, publication) for file in publication.files}
    return RawData(name, publication, files)


def find(name: str, file: str, publication: Publication) -> RawFile | None:
    """The file from the data folder or else the cache; None if it is in neither; an error if it is wrong."""
    published = publication.files[file]
    folder = data_folder()
    for path in (folder / name / file, folder / file) if folder else ():
        if folder and path.is_file():
            if _checksum(path, published) == published:
                return RawFile(path, published, local_copy=False)
            own = _checksum(path, "sha256")
            if _listed_checksums(folder).get(path.relative_to(folder).as_posix()) == own:
                return RawFile(path, own, local_copy=True)
            raise InputError(
                f"{path} is not the publisher's file ({published}). Replace it or, to use it as a local copy,"
                f" list its SHA-256 in {folder / 'SHA256SUMS'}"
            )
    path = _cached_path(name, file)
    if not path.is_file():
        return None
    if _checksum(path, published) != published:
        raise InputError(f"{path} is not the publisher's file ({published}). Delete it to download it again")
    return RawFile(path, published, local_copy=False)


def is_offline() -> bool:
    return os.environ.get("DABENCH_OFFLINE", "").lower() not in ("", "0", "false", "no")


def data_folder() -> Path | None:
    if not (setting := os.environ.get("DABENCH_DATA")):
        return None
    folder = Path(setting).expanduser()
    if not folder.is_dir():
        raise InputError(f"DABENCH_DATA is {setting!r}, which is not a folder")
    return folder


def _obtain(name: str, file: str, publication: Publication) -> RawFile:
    path, checksum = _cached_path(name, file), publication.files[file]
    urls = [f"{mirror.rstrip('/')}/{file}" for mirror in publication.mirrors]
    try:
        if is_offline():
            raise InputError("DABENCH_OFFLINE forbids downloads.")
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.parent / ".lock"):
            if not path.is_file():  # another process may have held the lock for the same file
                download(urls, checksum, path)
    except InputError as error:
        folder = data_folder()
        raise InputError(
            f"cannot get {file} of {name}: {error}\nGet it from {' or '.join(urls) or 'its publisher'}"
            f" and put it at {folder / name / file if folder else path}"
        ) from None
    return RawFile(path, checksum, local_copy=False)


def _cached_path(name: str, file: str) -> Path:
    return cache_folder() / "raw" / name / file


def _checksum(path: Path, like: str) -> str:
    algorithm = like.partition(":")[0]
    with path.open("rb") as file:
        return f"{algorithm}:{hashlib.file_digest(file, algorithm).hexdigest()}"


def _listed_checksums(folder: Path) -> dict[str, str]:
    listing = folder / "SHA256SUMS"
    text = listing.read_text(encoding="utf-8-sig", errors="replace") if listing.is_file() else ""
    pairs = (line.split(maxsplit=1) for line in text.splitlines())
    return {
        str(PurePosixPath(pair[1].strip().lstrip("*").replace("\\", "/"))): f"sha256:{pair[0].lower()}"
        for pair in pairs
        if len(pair) == 2
    }
