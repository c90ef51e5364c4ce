"""Finds the installed plugins. One that is broken costs only itself."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import metadata, resources
from pathlib import Path

import pluggy

from dabench.errors import InputError, explain
from dabench.hookspecs import Hooks, Spec
from dabench.names import fold, hyphenated, match_name

GROUP = "dabench"
# Each kind of plugin, and the plural that names its hook.
KINDS = {kind: f"{kind}s" for kind in ("method", "dataset", "backbone", "recipe", "track", "grid", "catalogue")}
KINDS |= {"criterion": "criteria", "weighting": "weightings", "template": "templates"}


@dataclass(frozen=True)
class Claim:
    """A spec and the entry point, file or class that registered it."""

    spec: Spec
    provider: str
    is_built_in: bool = False


_loose_claims: list[tuple[str, Claim]] = []


@contextmanager
def claimed(claims: Sequence[tuple[str, Claim]]) -> Iterator[None]:
    """Have every new registry hold these too, each with its kind."""
    _loose_claims.extend(claims)
    try:
        yield
    finally:
        for claim in claims:
            _loose_claims.remove(claim)


class Registry:
    def __init__(self) -> None:
        self.broken: list[str] = []
        self._claims: dict[str, dict[str, list[Claim]]] = {kind: defaultdict(list) for kind in KINDS}
        # One by one: pluggy's own loader stops at the first failure and drops repeated names silently.
        for entry in sorted(metadata.entry_points(group=GROUP), key=lambda entry: entry.value):
            owner = entry.dist.name if entry.dist else entry.name
            provider = f"{owner} ({entry.value})"
            try:
                specs = collect_specs(entry.load())
            except (Exception, SystemExit) as error:
                self.broken.append(f"the plugin {provider} failed to load: {explain(error)}")
                continue
            for kind, spec in specs:
                self._claims[kind][fold(spec.name)].append(Claim(spec, provider, owner == "dabench"))
        for kind, claim in _loose_claims:
            self._claims[kind][fold(claim.spec.name)].append(claim)

    def claims(self, kind: str) -> list[Claim]:
        return [claim for _, rivals in sorted(self._claims[kind].items()) for claim in rivals]

    def find_class(self, plugin: type) -> tuple[str, Spec] | None:
        """The kind and spec under which a class is registered, if it is."""
        target = f"{plugin.__module__}:{plugin.__qualname__}"
        return next(
            ((kind, each.spec) for kind in KINDS for each in self.claims(kind) if each.spec.target == target), None
        )

    def has(self, kind: str, name: str) -> bool:
        return any(self._claims[kind][spelling] for spelling in (fold(name), hyphenated(name)))

    def clash(self, kind: str, name: str) -> str:
        """Who disputes this name, or nothing."""
        rivals = self._claims[kind][fold(name)]
        providers = " and ".join(claim.provider for claim in rivals)
        return f"the {kind} {name!r} is claimed by {providers}; rename or remove one" if rivals[1:] else ""

    def usable(self, kind: str) -> list[Spec]:
        """Those whose name is not disputed and whose packages are installed."""
        specs = [claim.spec for claim in self.claims(kind)]
        return [spec for spec in specs if not (self.clash(kind, spec.name) or install_command(spec))]

    def get(self, kind: str, name: str) -> Spec:
        """The usable plugin of that name, or an error that says why there is none."""
        if self.has(kind, name) and not self._claims[kind][fold(name)]:
            name = hyphenated(name)  # as its class is spelt
        try:
            name = match_name(name, (claim.spec.name for claim in self.claims(kind)), kind)
        except InputError as error:
            raise InputError("\nNote: ".join([str(error), *self.broken])) from None
        if clash := self.clash(kind, name):
            raise InputError(clash)
        spec = self._claims[kind][fold(name)][0].spec
        if command := install_command(spec):
            raise InputError(f"the {kind} {name!r} needs a package that is not installed. Run: {command}")
        return spec


def install_command(spec: Spec) -> str:
    """The command that installs what the plugin lacks, or nothing."""
    missing = [name for name in spec.requires if not any(metadata.distributions(name=name))]
    return f"pip install {' '.join(missing)}" if missing else ""


def resource_path(spec: Spec) -> Path:
    """The file or folder that the spec of a grid, catalogue or template points at."""
    package, _, name = spec.target.partition(":")
    return Path(str(resources.files(package) / name))


def collect_specs(plugin: object) -> list[tuple[str, Spec]]:
    manager = pluggy.PluginManager(GROUP)
    manager.add_hookspecs(Hooks)
    manager.register(plugin)
    manager.check_pending()
    hooks = {kind: getattr(manager.hook, f"dabench_{plural}") for kind, plural in KINDS.items()}
    specs = [(kind, spec) for kind, hook in hooks.items() for result in hook() for spec in result]
    for kind, spec in specs:
        if not isinstance(spec, Spec):
            raise TypeError(f"dabench_{KINDS[kind]} must return Spec objects, not {spec!r}")
    return specs
