from functools import partial

from . import track_spec

_spec = partial(track_spec, "fewshot")
_method = partial(_spec, needs=("network",))

METHODS = [
    _method(
        "pretrained-features",
        "fewshot.pretrained_features:PretrainedFeatures",
        "A head fitted on frozen features. The baseline.",
        paper="Tian et al. 2020",
    ),
    _method(
        "protonet",
        "fewshot.protonet:ProtoNet",
        "The nearest class mean.",
        paper="Snell et al. 2017",
        note="its 60-way episodes can exceed the recipe's batch",
    ),
    _method("matching", "fewshot.matching:Matching", "Attention over the support rows.", paper="Vinyals et al. 2016"),
    _method("relation", "fewshot.relation:Relation", "A learnt comparison.", paper="Sung et al. 2018"),
    _method("maml", "fewshot.maml:MAML", "Initial weights that adapt in a step.", paper="Finn et al. 2017"),
    _method("anil", "fewshot.anil:ANIL", "MAML that adapts the head alone.", paper="Raghu et al. 2020"),
    _method("reptile", "fewshot.reptile:Reptile", "Moves toward each episode's solution.", paper="Nichol et al. 2018"),
    _method("meta-sgd", "fewshot.meta_sgd:MetaSGD", "MAML with a learnt rate for each weight.", paper="Li et al. 2017"),
]

DATASETS = [
    _spec("omniglot", "datasets.fewshot.omniglot:Omniglot", "Characters of 50 alphabets, or from them to digits."),
    _spec(
        "scribbles", "datasets.fewshot.scribbles:Scribbles", "Made-up characters, or from them to digits. No download."
    ),
]

GRIDS = [
    _spec("fewshot", "grids:fewshot.yaml", "Omniglot, and from it to MNIST and USPS."),
    _spec("fewshot-quick", "grids:fewshot-quick.yaml", "Made-up characters in under a minute."),
]
