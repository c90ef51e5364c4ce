from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from dabench import Dataset, InputError, Param, titled


class DomainPair(Dataset):
    """A task between a collection's named domains. Subclasses narrow the two params to their names."""

    source: str | Sequence[str] = Param()
    target: str = Param()

    example_pair: ClassVar[tuple[str, str]]

    @classmethod
    def example(cls, folder: Path) -> dict[str, str]:
        return dict(zip(("source", "target"), cls.example_pair, strict=True))

    @property
    def sources(self) -> list[str]:
        return [self.source] if isinstance(self.source, str) else sorted(self.source)

    def domain_names(self) -> list[str]:
        """The sources, and then the target."""
        names = [*self.sources, self.target]
        if len(set(names)) < len(names):
            raise InputError("the sources and the target must be different domains")
        return names

    def task_name(self, dataset: str) -> str:
        options = {name: value for name, value in self.overrides.items() if name not in ("source", "target")}
        return titled(f"{'+'.join(self.sources)}->{self.target}", options)
