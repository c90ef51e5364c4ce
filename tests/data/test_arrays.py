import subprocess
import sys
from pathlib import Path

import pytest

from dabench import cached_arrays
from dabench.source import load

DECODER = """
import time
import numpy as np

def decode(size):
    with open("decodes", "a") as log:
        log.write("x")
    time.sleep(0.3)
    return {"x": np.arange(size)}
"""


@pytest.fixture
def decoder(install, monkeypatch, tmp_path):
    monkeypatch.setenv("DABENCH_CACHE", str(tmp_path / "cache"))
    return install("decoding", __init__="", decoder=DECODER) / "decoder.py"


def decode(size):
    return cached_arrays(load("decoding.decoder:decode")[0], size)["x"]


def test_workers_that_start_together_decode_once(decoder):
    program = "import dabench, decoding.decoder as d; print(dabench.cached_arrays(d.decode, 1000)['x'].sum())"
    workers = [subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) for _ in range(4)]
    assert [int(worker.communicate()[0]) for worker in workers] == [499500] * 4
    assert Path("decodes").read_text() == "x"


def test_other_arguments_or_source_decode_again(decoder):
    assert [len(decode(size)) for size in (3, 4, 3)] == [3, 4, 3]
    assert Path("decodes").read_text() == "xx"
    assert not decode(3).flags.writeable
    decoder.write_text(DECODER.replace("arange(size)", "arange(2 * size)"))
    assert len(decode(3)) == 6


@pytest.mark.parametrize(("name", "kept"), [("0.npy", 0), ("0.npy", 500), ("index.json", 2)])
def test_a_truncated_entry_is_decoded_again(decoder, name, kept):
    decode(1000)
    path = next(Path("cache").rglob(name))
    path.write_bytes(path.read_bytes()[:kept])
    assert decode(1000).sum() == 499500
