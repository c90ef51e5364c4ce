"""What the built-ins are called and where they live. Nothing here imports their code."""

from functools import partial
from typing import Any

from dabench import Spec


def track_spec(track: str, name: str, target: str, summary: str, **fields: Any) -> Spec:
    """A plugin of one track, with `target` relative to this package's parent."""
    return Spec(name, f"dabench_plugins.{target}", summary, track=track, **fields)


adaptation_spec = partial(track_spec, "adaptation")
