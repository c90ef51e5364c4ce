import os
import pty
import subprocess
import sys
from pathlib import Path

import pytest

import dabench
from helpers import lab_grid, write_grid

pytestmark = pytest.mark.usefixtures("lab")


def test_it_takes_the_users_own_method_and_writes_nothing(capsys):
    scores = dabench.run(lab_grid("source-only", "recentre"), "out", debug=True).set_index("metric").value
    assert "Running recentre on blobs, seed 0" in capsys.readouterr().err
    assert not Path("out").exists()
    assert scores["accuracy"] == dabench.run(lab_grid("recentre", seeds=1)).query("metric == 'accuracy'")["mean"].item()


def test_it_takes_the_run_that_failed_even_after_an_edit_and_raises_here(lab):
    grid = lab_grid("recentre", "faulty")
    dabench.run(grid, "out")
    (lab / "faulty.py").write_text((lab / "faulty.py").read_text() + "# edited\n")
    with pytest.raises(FileNotFoundError) as raised:
        dabench.run(grid, "out", debug=True)
    assert next(entry for entry in raised.traceback if entry.name == "fit").locals["context"].seed == 1


def test_on_a_terminal_the_command_stops_in_the_debugger():
    ours, theirs = pty.openpty()
    os.write(ours, b"up\nup\np 'seed', context.seed\nquit\n")
    command = [sys.executable, "-m", "dabench", "run", write_grid(lab_grid("faulty", seeds=[1])), "--debug"]
    result = subprocess.run(command, stdin=theirs, capture_output=True, text=True, timeout=60)
    for each in (ours, theirs):
        os.close(each)
    assert (result.returncode, "('seed', 1)" in result.stdout) == (1, True)
    assert 'in fit\n    Path("mended").resolve()' in result.stderr
