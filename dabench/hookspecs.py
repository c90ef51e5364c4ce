"""What a plugin package tells dabench. Hooks return light specs, so listing never imports a plugin's code."""

from collections.abc import Iterable
from dataclasses import dataclass

import pluggy

hookspec = pluggy.HookspecMarker("dabench")
hookimpl = pluggy.HookimplMarker("dabench")


@dataclass(frozen=True)
class Spec:
    """A plugin's name, where it lives and what it can do."""

    name: str
    target: str
    """`module:Class`, or `package:file` for grids, catalogues and templates."""
    summary: str = ""
    track: str | None = None
    """The one track it serves; None for any."""
    needs: tuple[str, ...] = ()
    """Traits that the task or recipe must have, such as `images`. Elsewhere it is skipped."""
    privileged: tuple[str, ...] = ()
    """Inputs that ordinary methods may not see. The track supplies them, and the method is not ranked."""
    requires: tuple[str, ...] = ()
    """Optional packages that must be installed, by the name that pip knows."""
    paper: str = ""
    note: str = ""
    """Shown on the board: for example extra stages, extra steps or augmented views."""

    def __post_init__(self) -> None:
        if not all(self.target.partition(":")):
            raise ValueError(f"the target of {self.name!r} must look like 'module:Class', not {self.target!r}")
        for field in ("needs", "privileged", "requires"):
            if isinstance(getattr(self, field), str):
                raise ValueError(f"`{field}` of {self.name!r} must be a tuple of names, not one string")


class Hooks:
    @hookspec
    def dabench_methods(self) -> Iterable[Spec] | None:
        """Subclasses of a track's method base class."""

    @hookspec
    def dabench_datasets(self) -> Iterable[Spec] | None:
        """Subclasses of `Dataset`."""

    @hookspec
    def dabench_backbones(self) -> Iterable[Spec] | None:
        """Subclasses of `Backbone`."""

    @hookspec
    def dabench_recipes(self) -> Iterable[Spec] | None:
        """Subclasses of `Recipe`."""

    @hookspec
    def dabench_criteria(self) -> Iterable[Spec] | None:
        """Subclasses of a track's criterion base class."""

    @hookspec
    def dabench_weightings(self) -> Iterable[Spec] | None:
        """Subclasses of `LossWeighting` or `GradientWeighting`."""

    @hookspec
    def dabench_tracks(self) -> Iterable[Spec] | None:
        """Subclasses of `Track`."""

    @hookspec
    def dabench_grids(self) -> Iterable[Spec] | None:
        """Grid files."""

    @hookspec
    def dabench_catalogues(self) -> Iterable[Spec] | None:
        """Files in the format of `datasets.yaml`."""

    @hookspec
    def dabench_templates(self) -> Iterable[Spec] | None:
        """What commands start from: a folder named after a track for `dabench new`, and the menu of `compare`."""
