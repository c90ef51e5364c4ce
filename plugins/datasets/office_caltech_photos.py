"""The 2,533 photos of Office-Caltech10 (Gong et al. 2012), which have no archive with a lasting checksum."""

from collections.abc import Iterable
from pathlib import Path

from dabench import AdaptationTask, Domain, ImageFiles, InputError, Param, data_folder, unpacked

from .office_caltech import Name
from .pair import DomainPair

FOLDER = "office_caltech_images"
HOME = "https://github.com/ChristophRaab/Office_Caltech_DA_Dataset"


class OfficeCaltech(DomainPair):
    example_pair = "dslr", "webcam"

    source: Name | list[Name] = Param()
    target: Name = Param()
    size: int | None = Param(None, ge=16, le=1024)
    """The side that the photos are resized to. By default 224."""
    transductive: bool = Param(True)
    """The published protocol. Without it rows are held out as elsewhere, so params can be searched."""

    def build(self) -> AdaptationTask:
        (*sources, target), origin = photos(self.domain_names(), self.size or 224)
        return AdaptationTask(sources, target, transductive=self.transductive, data_origin=origin)


def photos(names: Iterable[str], side: int) -> tuple[list[Domain], str]:
    """Those domains, and what results must say of their origin."""
    files = _files()
    return [_domain(name, files, side) for name in names], f"{FOLDER}: local copy, {len(files)} rows"


def _domain(name: str, every_file: list[Path], side: int) -> Domain:
    files = [path for path in every_file if path.parts[-3].lower().startswith(name)]
    if not files:
        raise InputError(f"{FOLDER} has no photos of {name}")
    return Domain(name, ImageFiles.of(files, side), [path.parent.name for path in files])  # type: ignore[arg-type]


def _files() -> list[Path]:
    folder = (data_folder() or Path("$DABENCH_DATA")) / FOLDER
    for root in (folder, *map(unpacked, sorted(folder.glob("*.tar.gz")))):
        if found := sorted(path for path in root.rglob("*/*/*.jpg") if not path.name.startswith(".")):
            return found
    raise InputError(
        f"get the photos from {HOME}, and put them into {folder} as DOMAIN/CLASS/*.jpg, or a .tar.gz of that"
    )
