import pytest

import dabench
from dabench.checks.checker import KINDS
from dabench.registry import Registry
from helpers import RESNET, needs_weights

NAMES = sorted({claim.spec.name for kind in KINDS for claim in Registry().claims(kind) if claim.is_built_in})
DOWNLOADED = {spec.name for spec in Registry().usable("dataset") if "No download" not in spec.summary}


@pytest.mark.parametrize("name", NAMES)
def test_every_built_in_passes(name, request):
    if name in ("pretrained", "fine-tuned", "features"):
        needs_weights(RESNET)
    elif name in DOWNLOADED - {"files", "label-shift"}:
        request.getfixturevalue("real_data")
    dabench.check(name)
