"""Canonical JSON and the digests that ids and cache keys are made of."""

import hashlib
import json
from typing import Any


def canonical(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False)


def digest(*values: Any) -> str:
    """An 80-bit digest of JSON values that does not depend on the order of keys."""
    return hashlib.sha256(canonical(values).encode()).hexdigest()[:20]
