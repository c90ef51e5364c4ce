"""The built-in plugins. They register through the same entry point, and use the same API, as anyone's."""

from dabench import Spec, hookimpl

from .specs import adaptation_spec, continual_track, distillation_track, fewshot_track, multitask_track, transfer_track
from .specs.criteria import CRITERIA
from .specs.datasets import DATASETS
from .specs.deep_methods import DEEP_METHODS
from .specs.methods import METHODS

OTHER_TRACKS = multitask_track, distillation_track, fewshot_track, transfer_track, continual_track


@hookimpl
def dabench_tracks() -> list[Spec]:
    tracks = {
        "adaptation": (
            "AdaptationTrack",
            "Learn from a labelled source and an unlabelled target; be scored on the target.",
        ),
        "multitask": ("MultitaskTrack", "Learn several labelled problems together; be scored on each."),
        "distillation": (
            "DistillationTrack",
            "Learn from labels and a teacher's outputs; be scored without the teacher.",
        ),
        "fewshot": ("FewShotTrack", "Learn from some classes; be scored on new ones, given a few examples of each."),
        "transfer": ("TransferTrack", "Learn a representation; be scored on a new task, given a few labels."),
        "continual": ("ContinualTrack", "Learn one problem after another; be scored on all of them."),
        "online": ("OnlineTrack", "Predict each row of a stream, and then learn from its label."),
    }
    return [
        Spec(name, f"dabench.tracks.{name}.track:{owner}", summary, track=name)
        for name, (owner, summary) in tracks.items()
    ]


@hookimpl
def dabench_methods() -> list[Spec]:
    return METHODS + DEEP_METHODS + [spec for track in OTHER_TRACKS for spec in track.METHODS]


@hookimpl
def dabench_datasets() -> list[Spec]:
    return DATASETS + [spec for track in OTHER_TRACKS for spec in track.DATASETS]


@hookimpl
def dabench_weightings() -> list[Spec]:
    return multitask_track.WEIGHTINGS


@hookimpl
def dabench_criteria() -> list[Spec]:
    return CRITERIA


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
        Spec(
            "fine-tuned",
            "dabench_plugins.recipes.fine_tuned:FineTuned",
            "A pretrained backbone, by its name in timm.",
            needs=("images",),
            requires=("timm",),
        ),
        Spec("linear", "dabench_plugins.recipes.linear:Linear", "Logistic or ridge regression."),
        Spec("boosted-trees", "dabench_plugins.recipes.boosted_trees:BoostedTrees", "Gradient-boosted trees."),
        Spec("nearest-neighbour", "dabench_plugins.recipes.nearest_neighbour:NearestNeighbour", "1-NN, or k-NN."),
        Spec("sklearn", "dabench_plugins.recipes.any_estimator:AnyEstimator", "Any scikit-learn estimator, by name."),
    ]


@hookimpl
def dabench_backbones() -> list[Spec]:
    return [
        Spec("mlp", "dabench_plugins.backbones.mlp:MLP", "Two hidden layers. The default for tables."),
        Spec("mlp-256", "dabench_plugins.backbones.mlp:MLP256", "Two hidden layers of 256."),
        Spec("mlp-512", "dabench_plugins.backbones.mlp:MLP512", "Two hidden layers of 512."),
        Spec("mlp-400", "dabench_plugins.backbones.perceptron:Perceptron", "Two layers of 400, without BatchNorm."),
        Spec("identity", "dabench_plugins.backbones.identity:Identity", "No layers: a linear model."),
        Spec("conv3", "dabench_plugins.backbones.conv3:Conv3", "Three convolutions, for few-shot.", needs=("images",)),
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
        adaptation_spec("quick", "grids:quick.yaml", "Images and tables in under a minute."),
        adaptation_spec("digits", "grids:digits.yaml", "MNIST, USPS and SVHN."),
        adaptation_spec("shifts", "grids:shifts.yaml", "Each family of methods under each kind of shift. No download."),
        adaptation_spec("tabular", "grids:tabular.yaml", "The same on photos' features, reviews, patients and wines."),
        adaptation_spec("office-caltech", "grids:office-caltech.yaml", "The same on pretrained features of photos."),
        *(spec for track in OTHER_TRACKS for spec in track.GRIDS),
    ]


@hookimpl
def dabench_templates() -> list[Spec]:
    folders = [Spec(track.name, f"dabench_plugins:templates/{track.name}") for track in dabench_tracks()]
    return [*folders, Spec("compare", "dabench_plugins:templates/compare.yaml")]


@hookimpl
def dabench_catalogues() -> list[Spec]:
    return [Spec("builtin", "dabench_plugins.datasets:datasets.yaml")]
