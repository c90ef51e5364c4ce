"""Fair, fast, plugin-based benchmarks for domain adaptation and transfer learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.6.0"

# Each name loads on first use, so that registering a plugin does not import torch.
PUBLIC_MODULES = {
    "dabench.advice.advisor": ("compare",),
    "dabench.advice.result": ("Comparison",),
    "dabench.api": ("leaderboard", "run"),
    "dabench.checks.checker": ("CheckError", "check"),
    "dabench.context": ("Context",),
    "dabench.data.arrays": ("cached_arrays", "unpacked"),
    "dabench.data.domain": ("Domain", "pool"),
    "dabench.data.images": ("ImageFiles", "thumbnails"),
    "dabench.data.raw": ("RawData", "data_folder", "fetch", "is_offline"),
    "dabench.data.splits": ("row_groups", "split_off"),
    "dabench.data.tables": (
        "Bins",
        "Scaler",
        "dense",
        "flat",
        "row_blocks",
        "sample_rows",
        "squared_distances",
        "stack",
    ),
    "dabench.errors": ("BoardDiffersError", "InputError"),
    "dabench.hashing": ("digest",),
    "dabench.hookspecs": ("Spec", "hookimpl"),
    "dabench.metrics": ("Combination",),
    "dabench.names": ("match_name",),
    "dabench.params": ("Configurable", "Param", "titled"),
    "dabench.published.publishing": ("publish",),
    "dabench.published.verifying": ("VerifyError", "verify"),
    "dabench.standalone": ("OverlapWarning", "dataset", "importance_weights"),
    "dabench.tracks.adaptation.alignment": ("AlignmentAdapter", "RowMap"),
    "dabench.tracks.adaptation.criterion": ("Criterion", "Evidence"),
    "dabench.tracks.adaptation.deep": ("DeepAdapter",),
    "dabench.tracks.adaptation.method": ("Adapter", "Problem", "RecipeAdapter", "SourceWeighter"),
    "dabench.tracks.adaptation.staged": ("Encoded", "StagedAdapter"),
    "dabench.tracks.adaptation.task": ("AdaptationTask",),
    "dabench.tracks.adaptation.weighting": ("WeightingAdapter", "effective_sample_size"),
    "dabench.tracks.base": ("Dataset", "Helper", "Outcome", "Task", "Track"),
    "dabench.tracks.continual.method": ("ContinualLearner",),
    "dabench.tracks.continual.neural": ("SequentialLearner",),
    "dabench.tracks.continual.task": ("ContinualTask", "Experience"),
    "dabench.tracks.distillation.distiller": ("Distiller",),
    "dabench.tracks.distillation.method": ("Student", "Teaching"),
    "dabench.tracks.distillation.task": ("DistillationTask",),
    "dabench.tracks.fewshot.episodic": ("EpisodicLearner", "MetricLearner", "for_each_row", "ordered_labels"),
    "dabench.tracks.fewshot.method": ("FewShotLearner",),
    "dabench.tracks.fewshot.task": ("FewShotTask",),
    "dabench.tracks.multitask.method": ("MultitaskLearner",),
    "dabench.tracks.multitask.shared": ("SharedNetwork",),
    "dabench.tracks.multitask.task": ("Lesson", "MultitaskTask", "Subtask"),
    "dabench.tracks.multitask.weighting": ("GradientWeighting", "LossWeighting"),
    "dabench.tracks.online.method": ("OnlineLearner",),
    "dabench.tracks.online.task": ("StreamTask",),
    "dabench.tracks.transfer.method": ("Pretraining", "Representation"),
    "dabench.tracks.transfer.neural": ("EncoderRepresentation", "Pretrainer"),
    "dabench.tracks.transfer.task": ("TransferTask",),
    "dabench.training.adversarial": ("domain_loss", "reverse_gradient", "warmup"),
    "dabench.training.augment": ("random_affine",),
    "dabench.training.batch_norm": ("frozen",),
    "dabench.training.batches": ("Batches",),
    "dabench.training.distributed": ("mean_over_ranks", "whole_batch"),
    "dabench.training.estimator": ("EstimatorRecipe",),
    "dabench.training.layers": (
        "Backbone",
        "FlattenChannelsLast",
        "count_parameters",
        "mlp",
        "output_shape",
        "output_size",
    ),
    "dabench.training.losses": ("certainty", "entropy"),
    "dabench.training.network": ("Encoder", "Network", "features_by"),
    "dabench.training.recipe": ("NeuralRecipe", "Recipe", "neural_recipe"),
    "dabench.training.stage": ("Stage", "Update", "with_gradients"),
    "dabench.training.supervised": ("train_further", "train_network"),
    "dabench.training.vision": ("import_torchvision",),
}
MODULE_OF = {name: module for module, names in PUBLIC_MODULES.items() for name in names}


def __dir__() -> list[str]:
    return sorted(MODULE_OF)


if TYPE_CHECKING:
    from dabench.advice.advisor import compare as compare
    from dabench.advice.result import Comparison as Comparison
    from dabench.api import leaderboard as leaderboard
    from dabench.api import run as run
    from dabench.checks.checker import CheckError as CheckError
    from dabench.checks.checker import check as check
    from dabench.context import Context as Context
    from dabench.data.arrays import cached_arrays as cached_arrays
    from dabench.data.arrays import unpacked as unpacked
    from dabench.data.domain import Domain as Domain
    from dabench.data.domain import pool as pool
    from dabench.data.images import ImageFiles as ImageFiles
    from dabench.data.images import thumbnails as thumbnails
    from dabench.data.raw import RawData as RawData
    from dabench.data.raw import data_folder as data_folder
    from dabench.data.raw import fetch as fetch
    from dabench.data.raw import is_offline as is_offline
    from dabench.data.splits import row_groups as row_groups
    from dabench.data.splits import split_off as split_off
    from dabench.data.tables import Bins as Bins
    from dabench.data.tables import Scaler as Scaler
    from dabench.data.tables import dense as dense
    from dabench.data.tables import flat as flat
    from dabench.data.tables import row_blocks as row_blocks
    from dabench.data.tables import sample_rows as sample_rows
    from dabench.data.tables import squared_distances as squared_distances
    from dabench.data.tables import stack as stack
    from dabench.errors import BoardDiffersError as BoardDiffersError
    from dabench.errors import InputError as InputError
    from dabench.hashing import digest as digest
    from dabench.hookspecs import Spec as Spec
    from dabench.hookspecs import hookimpl as hookimpl
    from dabench.metrics import Combination as Combination
    from dabench.names import match_name as match_name
    from dabench.params import Configurable as Configurable
    from dabench.params import Param as Param
    from dabench.params import titled as titled
    from dabench.published.publishing import publish as publish
    from dabench.published.verifying import VerifyError as VerifyError
    from dabench.published.verifying import verify as verify
    from dabench.standalone import OverlapWarning as OverlapWarning
    from dabench.standalone import dataset as dataset
    from dabench.standalone import importance_weights as importance_weights
    from dabench.tracks.adaptation.alignment import AlignmentAdapter as AlignmentAdapter
    from dabench.tracks.adaptation.alignment import RowMap as RowMap
    from dabench.tracks.adaptation.criterion import Criterion as Criterion
    from dabench.tracks.adaptation.criterion import Evidence as Evidence
    from dabench.tracks.adaptation.deep import DeepAdapter as DeepAdapter
    from dabench.tracks.adaptation.method import Adapter as Adapter
    from dabench.tracks.adaptation.method import Problem as Problem
    from dabench.tracks.adaptation.method import RecipeAdapter as RecipeAdapter
    from dabench.tracks.adaptation.method import SourceWeighter as SourceWeighter
    from dabench.tracks.adaptation.staged import Encoded as Encoded
    from dabench.tracks.adaptation.staged import StagedAdapter as StagedAdapter
    from dabench.tracks.adaptation.task import AdaptationTask as AdaptationTask
    from dabench.tracks.adaptation.weighting import WeightingAdapter as WeightingAdapter
    from dabench.tracks.adaptation.weighting import effective_sample_size as effective_sample_size
    from dabench.tracks.base import Dataset as Dataset
    from dabench.tracks.base import Helper as Helper
    from dabench.tracks.base import Outcome as Outcome
    from dabench.tracks.base import Task as Task
    from dabench.tracks.base import Track as Track
    from dabench.tracks.continual.method import ContinualLearner as ContinualLearner
    from dabench.tracks.continual.neural import SequentialLearner as SequentialLearner
    from dabench.tracks.continual.task import ContinualTask as ContinualTask
    from dabench.tracks.continual.task import Experience as Experience
    from dabench.tracks.distillation.distiller import Distiller as Distiller
    from dabench.tracks.distillation.method import Student as Student
    from dabench.tracks.distillation.method import Teaching as Teaching
    from dabench.tracks.distillation.task import DistillationTask as DistillationTask
    from dabench.tracks.fewshot.episodic import EpisodicLearner as EpisodicLearner
    from dabench.tracks.fewshot.episodic import MetricLearner as MetricLearner
    from dabench.tracks.fewshot.episodic import for_each_row as for_each_row
    from dabench.tracks.fewshot.episodic import ordered_labels as ordered_labels
    from dabench.tracks.fewshot.method import FewShotLearner as FewShotLearner
    from dabench.tracks.fewshot.task import FewShotTask as FewShotTask
    from dabench.tracks.multitask.method import MultitaskLearner as MultitaskLearner
    from dabench.tracks.multitask.shared import SharedNetwork as SharedNetwork
    from dabench.tracks.multitask.task import Lesson as Lesson
    from dabench.tracks.multitask.task import MultitaskTask as MultitaskTask
    from dabench.tracks.multitask.task import Subtask as Subtask
    from dabench.tracks.multitask.weighting import GradientWeighting as GradientWeighting
    from dabench.tracks.multitask.weighting import LossWeighting as LossWeighting
    from dabench.tracks.online.method import OnlineLearner as OnlineLearner
    from dabench.tracks.online.task import StreamTask as StreamTask
    from dabench.tracks.transfer.method import Pretraining as Pretraining
    from dabench.tracks.transfer.method import Representation as Representation
    from dabench.tracks.transfer.neural import EncoderRepresentation as EncoderRepresentation
    from dabench.tracks.transfer.neural import Pretrainer as Pretrainer
    from dabench.tracks.transfer.task import TransferTask as TransferTask
    from dabench.training.adversarial import domain_loss as domain_loss
    from dabench.training.adversarial import reverse_gradient as reverse_gradient
    from dabench.training.adversarial import warmup as warmup
    from dabench.training.augment import random_affine as random_affine
    from dabench.training.batch_norm import frozen as frozen
    from dabench.training.batches import Batches as Batches
    from dabench.training.distributed import mean_over_ranks as mean_over_ranks
    from dabench.training.distributed import whole_batch as whole_batch
    from dabench.training.estimator import EstimatorRecipe as EstimatorRecipe
    from dabench.training.layers import Backbone as Backbone
    from dabench.training.layers import FlattenChannelsLast as FlattenChannelsLast
    from dabench.training.layers import count_parameters as count_parameters
    from dabench.training.layers import mlp as mlp
    from dabench.training.layers import output_shape as output_shape
    from dabench.training.layers import output_size as output_size
    from dabench.training.losses import certainty as certainty
    from dabench.training.losses import entropy as entropy
    from dabench.training.network import Encoder as Encoder
    from dabench.training.network import Network as Network
    from dabench.training.network import features_by as features_by
    from dabench.training.recipe import NeuralRecipe as NeuralRecipe
    from dabench.training.recipe import Recipe as Recipe
    from dabench.training.recipe import neural_recipe as neural_recipe
    from dabench.training.stage import Stage as Stage
    from dabench.training.stage import Update as Update
    from dabench.training.stage import with_gradients as with_gradients
    from dabench.training.supervised import train_further as train_further
    from dabench.training.supervised import train_network as train_network
    from dabench.training.vision import import_torchvision as import_torchvision
else:

    def __getattr__(name: str) -> Any:
        if name not in MODULE_OF:
            raise AttributeError(f"module 'dabench' has no attribute {name!r}")
        return getattr(import_module(MODULE_OF[name]), name)
