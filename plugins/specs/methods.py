from . import adaptation_spec

METHODS = [
    adaptation_spec(
        "source-only",
        "adaptation.source_only:SourceOnly",
        "The baseline: train on the labelled rows and ignore the rest.",
    ),
    adaptation_spec(
        "target-only",
        "adaptation.target_only:TargetOnly",
        "An unranked upper reference: train on the labelled target.",
        privileged=("target_labels",),
    ),
    adaptation_spec(
        "true-weights",
        "weighting.true_weights:TrueWeights",
        "An unranked reference: the exact importance weights.",
        privileged=("true_weights",),
    ),
    adaptation_spec(
        "gaussian",
        "weighting.gaussian:Gaussian",
        "Importance weights from two fitted normal densities.",
        paper="Shimodaira 2000",
    ),
    adaptation_spec("kde", "weighting.kde:KDE", "Importance weights from two kernel density estimates."),
    adaptation_spec(
        "nnw", "weighting.nnw:NNW", "Importance weights from nearest-neighbour counts.", paper="Kremer et al. 2015"
    ),
    adaptation_spec(
        "kliep", "weighting.kliep:KLIEP", "Importance weights by maximum likelihood.", paper="Sugiyama et al. 2008"
    ),
    adaptation_spec(
        "kmm", "weighting.kmm:KMM", "Importance weights by kernel mean matching.", paper="Huang et al. 2007"
    ),
    adaptation_spec(
        "ulsif",
        "weighting.ulsif:ULSIF",
        "Importance weights by least squares, plain or relative.",
        paper="Kanamori et al. 2009",
    ),
    adaptation_spec(
        "iwc", "weighting.iwc:IWC", "Importance weights from a domain classifier.", paper="Bickel et al. 2007"
    ),
    adaptation_spec(
        "joint-iwc",
        "weighting.joint_iwc:JointIWC",
        "Importance weights optimised together with a predictor.",
        paper="Bickel et al. 2007",
    ),
    adaptation_spec(
        "bbse",
        "label_shift.bbse:BBSE",
        "Label shift, from the confusion matrix.",
        needs=("classification",),
        paper="Lipton et al. 2018",
        note="trains up to 5 more models on folds",
    ),
    adaptation_spec(
        "mlls",
        "label_shift.mlls:MLLS",
        "Label shift, by maximum likelihood on calibrated predictions.",
        needs=("classification",),
        paper="Alexandari et al. 2020",
        note="trains up to 5 more models on folds",
    ),
    adaptation_spec(
        "subspace-alignment",
        "alignment.subspace_alignment:SubspaceAlignment",
        "Aligns the domains' principal subspaces.",
        needs=("tables",),
        paper="Fernando et al. 2013",
    ),
    adaptation_spec(
        "coral",
        "alignment.coral:CORAL",
        "Gives the source the target's mean and covariance.",
        needs=("tables",),
        paper="Sun et al. 2016",
    ),
    adaptation_spec(
        "tca",
        "alignment.tca:TCA",
        "Kernel components in which the domains' means agree.",
        needs=("tables",),
        paper="Pan et al. 2011",
    ),
    adaptation_spec(
        "ot",
        "alignment.transport:OptimalTransport",
        "Optimal transport: exact, entropic or class-regularised.",
        needs=("tables",),
        paper="Courty et al. 2017",
    ),
    adaptation_spec(
        "linear-ot",
        "alignment.linear_ot:LinearOT",
        "Optimal transport between two fitted normal densities.",
        needs=("tables",),
        paper="Flamary et al. 2019",
    ),
    adaptation_spec(
        "co-training",
        "alignment.co_training:CoTraining",
        "Two halves of the columns label the target for each other.",
        needs=("tables", "classification", "several columns"),
        paper="Blum and Mitchell 1998",
        note="trains 2 more models a round",
    ),
    adaptation_spec(
        "pooled",
        "few_labels.pooled:Pooled",
        "Trains on both domains' labelled rows, with a set share for the target.",
        needs=("target_labels",),
        paper="Ben-David et al. 2010",
    ),
    adaptation_spec(
        "fine-tuning",
        "few_labels.fine_tuning:FineTuning",
        "Goes on training the source network on the labelled target rows.",
        needs=("network", "target_labels"),
        note="takes extra steps",
    ),
    adaptation_spec(
        "tradaboost",
        "few_labels.tradaboost:TrAdaBoost",
        "Boosting that forgets misleading source rows.",
        needs=("target_labels",),
        paper="Dai et al. 2007",
        note="trains a model a round",
    ),
    adaptation_spec(
        "feature-augmentation",
        "few_labels.feature_augmentation:FeatureAugmentation",
        "Shared, source and target copies of each column.",
        needs=("tables", "target_labels"),
        paper="Daume 2007",
    ),
]
