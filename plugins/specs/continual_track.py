"""Both ways of learning in sequence: by experiences, and row by row."""

from functools import partial

from . import track_spec

_spec, _online = partial(track_spec, "continual"), partial(track_spec, "online")
_method = partial(_spec, needs=("network",))

METHODS = [
    _method("naive", "continual.references:Naive", "Trains on each experience in turn. The baseline."),
    _method(
        "joint",
        "continual.references:Joint",
        "Trains on all experiences so far. A reference.",
        privileged=("all_experiences",),
    ),
    _method("ewc", "continual.ewc:EWC", "Holds the weights that mattered.", paper="Kirkpatrick et al. 2017"),
    _method("lwf", "continual.lwf:LwF", "Keeps the last model's predictions.", paper="Li and Hoiem 2017"),
    _method("replay", "continual.replay:Replay", "Rehearses stored rows.", paper="Robins 1995"),
    _method("der", "continual.der:DER", "Rehearses stored rows' logits.", paper="Buzzega et al. 2020"),
    _online("last-label", "online.last_label:LastLabel", "Repeats the last label. The baseline."),
    _online("frozen", "online.refitting:Frozen", "The recipe's model, fitted once."),
    _online("sliding-window", "online.refitting:SlidingWindow", "The recipe's model, fitted to the latest rows."),
    _online("incremental-sgd", "online.sgd:IncrementalSGD", "One gradient step a row.", note="a linear model"),
]

DATASETS = [
    _spec("split-mnist", "datasets.continual.digits:SplitDigits", "Two digits at a time, under three scenarios."),
    _spec("permuted-mnist", "datasets.continual.digits:PermutedDigits", "One order of the pixels after another."),
    _spec("digit-sequence", "datasets.continual.digits:DigitSequence", "One collection of digits after another."),
    _online("electricity", "datasets.continual.streams:Electricity", "Price movements in New South Wales."),
    _online("drifting-plane", "datasets.continual.streams:DriftingPlane", "A boundary that turns. No download."),
]

GRIDS = [
    _spec("continual", "grids:continual.yaml", "Split and permuted MNIST, digit domains, and streams under drift."),
    _spec("continual-quick", "grids:continual-quick.yaml", "Forgetting and drift in about a minute."),
]
