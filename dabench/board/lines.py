"""The lines of the board's two CSV files. Fields are in column order."""

from dataclasses import dataclass


@dataclass(kw_only=True, slots=True)
class BoardLine:
    track: str
    dataset: str
    task: str
    recipe: str
    method: str
    selection: str
    metric: str
    mean: float | None = None
    std: float | None = None
    ci_low: float | None = None
    ci_high: float | None = None
    n: int
    rank: int | None = None
    gain: float | None = None
    p_value: float | None = None
    seconds: float | None = None
    params: str
    status: str
    data: str
    version: str
    data_origin: str
    steps: int | None = None
    gain_low: float | None = None
    gain_high: float | None = None
    role: str
    reason: str
    note: str
    regret: float | None = None
    warning: str = ""
    proxy_a_distance: float | None = None
    mmd: float | None = None
    precision: str = ""
    domains: str = ""
    setting: str = ""


@dataclass(kw_only=True, slots=True)
class RunLine:
    run_id: str
    dataset: str
    task: str
    recipe: str
    method: str
    params: str
    seed: int
    status: str
    metric: str
    value: float | None
    seconds: float | None
    track: str
    steps: int | None
    selected_by: str
    reason: str
