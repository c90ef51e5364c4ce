"""The catalogues of raw files: `datasets.yaml`, and any that other plugins bring."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from dabench.errors import InputError
from dabench.registry import Registry, resource_path
from dabench.yamlfile import read_documents

FileName = Annotated[str, Field(pattern=r"^\w[\w.+-]*$")]
Checksum = Annotated[str, Field(pattern=r"^(md5:[0-9a-f]{32}|sha256:[0-9a-f]{64})$")]


class Publication(BaseModel):
    """A data set as its authors publish it."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    citation: str
    terms: str
    rows: int
    mirrors: list[str]
    files: dict[FileName, Checksum]


def read_catalogue() -> dict[str, Publication]:
    registry = Registry()
    catalogue: dict[str, Publication] = {}
    listed_in: dict[str, str] = {}
    for claim in registry.claims("catalogue"):
        path = resource_path(claim.spec)
        for document in read_documents(path):
            try:
                entries = TypeAdapter(dict[FileName, Publication]).validate_python(document)
            except ValidationError as error:
                raise InputError(f"{path}: {error}") from None
            for name, entry in entries.items():
                if catalogue.setdefault(name, entry) != entry:
                    raise InputError(f"{listed_in[name]} and {claim.provider} list different data as {name!r}")
                listed_in[name] = claim.provider
    return catalogue
