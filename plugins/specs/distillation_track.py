from functools import partial

from . import track_spec

_spec = partial(track_spec, "distillation")
_method = partial(_spec, needs=("network",))

METHODS = [
    _method("student-only", "distillation.student_only:StudentOnly", "Learns from the labels alone. The baseline."),
    _spec(
        "teacher",
        "distillation.teacher:TeacherItself",
        "The teacher, on its own inputs. A reference.",
        privileged=("teacher_inputs",),
    ),
    _method("hinton", "distillation.hinton:Hinton", "Matches softened probabilities.", paper="Hinton et al. 2015"),
    _method(
        "generalized",
        "distillation.generalized:Generalized",
        "Learns the teacher's soft labels.",
        paper="Lopez-Paz et al. 2016",
    ),
    _method(
        "logit-matching",
        "distillation.logit_matching:LogitMatching",
        "Regression on the teacher's logits.",
        paper="Ba and Caruana 2014",
    ),
    _method(
        "fitnet",
        "distillation.fitnet:FitNet",
        "Learns the teacher's features, and then its probabilities.",
        paper="Romero et al. 2015",
        note="first trains on hints",
    ),
    _method("dkd", "distillation.dkd:DKD", "Weighs the true class and the others apart.", paper="Zhao et al. 2022"),
]

DATASETS = [
    _spec(
        "digit-compression",
        "datasets.distillation.compression:DigitCompression",
        "A large teacher and a small student on the same digits.",
    ),
    _spec(
        "low-resolution-digits",
        "datasets.distillation.low_resolution:LowResolutionDigits",
        "A 28x28 teacher and a 7x7 student, with few rows.",
    ),
    _spec(
        "paired-digits",
        "datasets.distillation.paired_digits:PairedDigits",
        "A teacher with two modalities and a student with one.",
    ),
    _spec(
        "privileged-gaussians",
        "datasets.distillation.privileged_gaussians:PrivilegedGaussians",
        "The four simulations of Lopez-Paz et al. No download.",
    ),
]

GRIDS = [
    _spec("distillation", "grids:distillation.yaml", "Compression, privileged information and two modalities."),
    _spec(
        "distillation-quick",
        "grids:distillation-quick.yaml",
        "Privileged information and compression in under a minute.",
    ),
]
