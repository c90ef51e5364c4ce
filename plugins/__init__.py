"""The built-in plugins. They register through the same entry point, and use the same API, as anyone's."""

from dabench import Spec, hookimpl

ADAPTATION = "adaptation"


@hookimpl
def dabench_tracks() -> list[Spec]:
    return [
        Spec(
            ADAPTATION,
            "dabench.tracks.adaptation.track:AdaptationTrack",
            "Learn from a labelled source and an unlabelled target; be scored on the target.",
            track=ADAPTATION,
        )
    ]


@hookimpl
def dabench_methods() -> list[Spec]:
    return [
        Spec(
            "source-only",
            "dabench_plugins.adaptation.source_only:SourceOnly",
            "The baseline: train on the source and ignore the target.",
            track=ADAPTATION,
        ),
        Spec(
            "target-only",
            "dabench_plugins.adaptation.target_only:TargetOnly",
            "An unranked upper reference: train on the labelled target.",
            track=ADAPTATION,
            privileged=("target_labels",),
        ),
        Spec(
            "iwc",
            "dabench_plugins.adaptation.iwc:IWC",
            "Importance weights from a domain classifier.",
            track=ADAPTATION,
            paper="Bickel et al. 2007",
            note="fits a domain classifier first",
        ),
        Spec(
            "dann",
            "dabench_plugins.adaptation.dann:DANN",
            "Domain-adversarial training.",
            track=ADAPTATION,
            needs=("network",),
            paper="Ganin et al. 2016",
        ),
        Spec(
            "mdd",
            "dabench_plugins.adaptation.mdd:MDD",
            "Margin disparity discrepancy.",
            track=ADAPTATION,
            needs=("network", "classification"),
            paper="Zhang et al. 2019",
        ),
    ]


@hookimpl
def dabench_datasets() -> list[Spec]:
    return [
        Spec(
            "digits",
            "dabench_plugins.datasets.digits:Digits",
            "Between mnist, usps and svhn, as 28x28 grey images.",
            track=ADAPTATION,
        ),
        Spec(
            "font-digits",
            "dabench_plugins.datasets.font_digits:FontDigits",
            "Digits drawn from fonts against scikit-learn's handwritten ones. No download.",
            track=ADAPTATION,
        ),
        Spec(
            "covariate-shift",
            "dabench_plugins.datasets.covariate_shift:CovariateShift",
            "Two Gaussians with one labelling rule, for classification or regression. No download.",
            track=ADAPTATION,
        ),
        Spec(
            "rotated-moons",
            "dabench_plugins.datasets.rotated_moons:RotatedMoons",
            "Two interleaved half circles, turned in the target. No download.",
            track=ADAPTATION,
        ),
    ]


@hookimpl
def dabench_recipes() -> list[Spec]:
    return [
        Spec("plain", "dabench_plugins.recipes.plain:Plain", "A network, without augmentation."),
        Spec(
            "augmented",
            "dabench_plugins.recipes.augmented:Augmented",
            "As plain, with random affine changes to every training image.",
            needs=("images",),
        ),
    ]


@hookimpl
def dabench_backbones() -> list[Spec]:
    return [
        Spec("mlp", "dabench_plugins.backbones.mlp:MLP", "Two hidden layers. The default for tables."),
        Spec(
            "convnet",
            "dabench_plugins.backbones.convnet:ConvNet",
            "A small BatchNorm network. The default for images.",
            needs=("images",),
        ),
        Spec(
            "lenet",
            "dabench_plugins.backbones.lenet:LeNet",
            "The LeNet of the digit adaptation papers.",
            needs=("images",),
        ),
    ]


@hookimpl
def dabench_grids() -> list[Spec]:
    return [
        Spec(
            "quick",
            "dabench_plugins.grids:quick.yaml",
            "Images and tables in under a minute.",
            track=ADAPTATION,
        ),
        Spec("digits", "dabench_plugins.grids:digits.yaml", "MNIST, USPS and SVHN.", track=ADAPTATION),
    ]


@hookimpl
def dabench_catalogues() -> list[Spec]:
    return [Spec("builtin", "dabench_plugins.datasets:datasets.yaml")]
