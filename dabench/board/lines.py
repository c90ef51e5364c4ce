"""The lines of the board's CSV files. Fields are in column order, and their docstrings are the published schema's."""

from dataclasses import dataclass

from pydantic import ConfigDict, with_config

described = with_config(ConfigDict(use_attribute_docstrings=True))


@described
@dataclass(kw_only=True, slots=True)
class BoardLine:
    """One row for each task, recipe, method, selection and metric, sorted."""

    track: str
    """The protocol."""
    dataset: str
    """The plugin that built the task."""
    task: str
    """With its overrides."""
    recipe: str
    """With its overrides. Only rows of one task and recipe are compared."""
    method: str
    """Its name or label."""
    selection: str
    """`fixed` if nothing was searched, or else the criterion that chose the params, `validation` or `oracle`."""
    metric: str
    """What the figures are of. Accuracy is a fraction."""
    mean: float | None = None
    """Over seeds."""
    std: float | None = None
    """The sample standard deviation over seeds."""
    ci_low: float | None = None
    """The lower end of the mean's 95% Student-t interval. Empty for one seed or no variance."""
    ci_high: float | None = None
    """Its upper end."""
    n: int
    """The seeds that finished."""
    rank: int | None = None
    """Ties share one. Empty for references, for any selection but the ranked one and any status but `ok`."""
    gain: float | None = None
    """The mean paired difference from the baseline. Positive is better, for RMSE too."""
    p_value: float | None = None
    """Of the gain, by a paired bootstrap over seeds and test rows, Holm-corrected within the task."""
    seconds: float | None = None
    """The mean time of the chosen runs, over all their stages, with scoring."""
    params: str
    """JSON. A list, in the order of the seeds, if they chose differently."""
    status: str
    """`ok`, `skipped`, `failed`, `diverged`, `timeout`, or `incomplete` for a grid that was stopped."""
    data: str
    """The data's fingerprint."""
    version: str
    """Of dabench, when the runs were made."""
    data_origin: str
    """Any local copy of the data, and its size."""
    steps: int | None = None
    """The mean number of optimisation steps of the chosen runs."""
    gain_low: float | None = None
    """The lower end of the gain's 95% interval, not corrected for the number of methods."""
    gain_high: float | None = None
    """Its upper end."""
    role: str
    """`baseline`, `reference` or `method`."""
    reason: str
    """Why the status is not `ok`."""
    note: str
    """What the method uses beyond the recipe."""
    regret: float | None = None
    """By how much the oracle's choice beats this criterion's."""
    warning: str = ""
    """That the domains barely overlap, that a chosen model has collapsed, or that a method is transductive."""
    proxy_a_distance: float | None = None
    """The size of the task's shift, from 0 to 2."""
    mmd: float | None = None
    """The same as a maximum mean discrepancy."""
    precision: str = ""
    """`bf16`, `fp32` or `fp64`."""
    domains: str = ""
    """JSON: each domain's fingerprint."""
    setting: str = ""
    """An id of the data, precision and shared code. It tells whether a new run may stand beside these."""
    paper: str = ""
    """The method's, and those of the plugins that its params name."""


@described
@dataclass(kw_only=True, slots=True)
class RunLine:
    """One row for each run and metric."""

    run_id: str
    """A hash of all that the run depends on. Empty for a skipped run."""
    dataset: str
    """As in leaderboard.csv."""
    task: str
    """As in leaderboard.csv."""
    recipe: str
    """As in leaderboard.csv."""
    method: str
    """As in leaderboard.csv."""
    params: str
    """JSON."""
    seed: int
    """Runs with one seed share their splits, initial weights and batch order."""
    status: str
    """As in leaderboard.csv."""
    metric: str
    """As in leaderboard.csv."""
    value: float | None
    """On the test rows, in full precision."""
    seconds: float | None
    """Over all stages, with scoring."""
    track: str
    """As in leaderboard.csv."""
    steps: int | None
    """Of optimisation, over all stages."""
    selected_by: str
    """The selections that chose this run, separated by spaces."""
    reason: str
    """Why the status is not `ok`."""


@described
@dataclass(kw_only=True, slots=True)
class AcrossLine:
    """One row for each block of tasks and each of its methods, by the tasks' leading metrics."""

    track: str
    """As in leaderboard.csv."""
    recipe: str
    """As in leaderboard.csv."""
    block: int
    """A number for one set of methods, with all the tasks that have every one of them."""
    method: str
    """As in leaderboard.csv."""
    tasks: int
    """How many the block has."""
    average_rank: float
    """1 is best. Ties share their mean rank, and failures rank last."""
    wins: int | None = None
    """The tasks on which its mean beats the baseline's."""
    ties: int | None = None
    """Those on which they are equal."""
    losses: int | None = None
    """Those on which it is worse, or has failed."""
    negative_transfer: float | None = None
    """The losses, as a share of the tasks."""
    helps: int | None = None
    """The wins that are significant within their task."""
    hurts: int | None = None
    """The losses that are."""
    p_value: float | None = None
    """Wilcoxon's signed-rank test against the baseline, Holm-corrected within the block. Empty for too few tasks."""
    friedman_p: float | None = None
    """Friedman's test of whether the block's methods differ at all. Empty for too few tasks."""
    shared_domains: bool
    """Some tasks have a domain in common, so they are not independent and both p-values are too small."""
    task_names: str
    """JSON: the block's tasks."""
