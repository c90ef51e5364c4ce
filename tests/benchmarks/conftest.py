import pytest

RATIOS = []


@pytest.fixture
def report():
    """Adds a line under pytest-benchmark's tables."""
    return RATIOS.append


def pytest_terminal_summary(terminalreporter):
    for line in RATIOS:
        terminalreporter.write_line(line)
