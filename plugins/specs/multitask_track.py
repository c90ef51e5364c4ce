from functools import partial

from . import track_spec

_spec = partial(track_spec, "multitask")
_method = partial(_spec, needs=("network",))

METHODS = [
    _method(
        "single-task",
        "multitask.single_task:SingleTask",
        "A network for each subtask. The baseline.",
        note="takes the recipe's steps for each subtask",
    ),
    _method(
        "hard-sharing",
        "multitask.hard_sharing:HardSharing",
        "One encoder, a head for each subtask.",
        paper="Caruana 1997",
    ),
    _method(
        "cross-stitch",
        "multitask.cross_stitch:CrossStitch",
        "A backbone for each subtask, mixed after each block.",
        paper="Misra et al. 2016",
    ),
    _method("mtan", "multitask.mtan:MTAN", "Each subtask attends to shared features.", paper="Liu et al. 2019"),
    _method("mmoe", "multitask.mmoe:MMoE", "Shared experts, and a gate for each subtask.", paper="Ma et al. 2018"),
]

WEIGHTINGS = [
    _spec("equal", "multitask.weightings.equal:Equal", "The sum of the losses."),
    _spec("fixed", "multitask.weightings.fixed:Fixed", "A weight for each subtask, by its name."),
    _spec(
        "uncertainty",
        "multitask.weightings.uncertainty:Uncertainty",
        "Learns each subtask's noise.",
        paper="Kendall et al. 2018",
    ),
    _spec("dwa", "multitask.weightings.dwa:DWA", "Favours the losses that fall slowly.", paper="Liu et al. 2019"),
    _spec(
        "gradnorm", "multitask.weightings.gradnorm:GradNorm", "Balances the gradients' norms.", paper="Chen et al. 2018"
    ),
    _spec(
        "mgda", "multitask.weightings.mgda:MGDA", "A direction that harms no subtask.", paper="Sener and Koltun 2018"
    ),
    _spec("pcgrad", "multitask.weightings.pcgrad:PCGrad", "Projects conflicting gradients.", paper="Yu et al. 2020"),
]

DATASETS = [
    _spec("multi-mnist", "datasets.multitask.multi_mnist:MultiMNIST", "Two overlaid digits, each a subtask."),
    _spec("digit-domains", "datasets.multitask.digit_domains:DigitDomains", "Each collection of digits is a subtask."),
    _spec(
        "related-tasks",
        "datasets.multitask.related_tasks:RelatedTasks",
        "Regressions and classifications with a dial for their relatedness. No download.",
    ),
]

GRIDS = [
    _spec("multitask", "grids:multitask.yaml", "Architectures and weightings on MultiMNIST and digit domains."),
    _spec("multitask-quick", "grids:multitask-quick.yaml", "Positive and negative transfer in under a minute."),
]
