from dabench import Spec

from . import adaptation_spec

DATASETS = [
    Spec(
        "files", "dabench.userdata.dataset:Files", "Your own tables, arrays or folders of images.", track="adaptation"
    ),
    adaptation_spec("digits", "datasets.digits:Digits", "Between mnist, usps and svhn, as 28x28 grey images."),
    adaptation_spec(
        "font-digits",
        "datasets.font_digits:FontDigits",
        "Digits drawn from fonts against scikit-learn's handwritten ones. No download.",
    ),
    adaptation_spec(
        "office-caltech-surf",
        "datasets.office_caltech:OfficeCaltechSurf",
        "Ten objects in four sets of photos, as SURF features.",
    ),
    adaptation_spec(
        "amazon-reviews",
        "datasets.amazon_reviews:AmazonReviews",
        "Sentiment across four kinds of product, as sparse counts.",
    ),
    adaptation_spec("heart-disease", "datasets.heart_disease:HeartDisease", "Diagnosis across four hospitals."),
    adaptation_spec("wine-quality", "datasets.wine_quality:WineQuality", "Regression between red and white wine."),
    adaptation_spec(
        "label-shift", "datasets.label_shift:LabelShift", "Dirichlet class proportions over any labelled dataset."
    ),
    adaptation_spec(
        "covariate-shift",
        "datasets.synthetic.covariate_shift:CovariateShift",
        "Two Gaussians with one labelling rule. No download.",
    ),
    adaptation_spec(
        "selection-bias",
        "datasets.synthetic.covariate_shift:SelectionBias",
        "The source is a biased sample of the target. No download.",
    ),
    adaptation_spec(
        "no-common-support",
        "datasets.synthetic.covariate_shift:NoCommonSupport",
        "One rule, and domains that do not overlap. No download.",
    ),
    adaptation_spec(
        "sinc-regression",
        "datasets.synthetic.covariate_shift:SincRegression",
        "Regression on one column, between two Gaussians. No download.",
    ),
    adaptation_spec(
        "target-shift", "datasets.synthetic.class_shift:TargetShift", "The class proportions change. No download."
    ),
    adaptation_spec(
        "conditional-shift", "datasets.synthetic.class_shift:ConditionalShift", "Each class moves. No download."
    ),
    adaptation_spec(
        "generalised-target-shift",
        "datasets.synthetic.class_shift:GeneralisedTargetShift",
        "The classes move and their proportions change. No download.",
    ),
    adaptation_spec(
        "concept-shift",
        "datasets.synthetic.concept_shift:ConceptShift",
        "The same inputs under another rule. No download.",
    ),
    adaptation_spec(
        "model-shift",
        "datasets.synthetic.concept_shift:ModelShift",
        "The inputs move, and the labels are stretched and raised. No download.",
    ),
    adaptation_spec(
        "other-columns",
        "datasets.synthetic.concept_shift:OtherColumns",
        "The target shares only half of the source's columns. No download.",
    ),
    adaptation_spec(
        "rotated-moons",
        "datasets.synthetic.rotated_moons:RotatedMoons",
        "Two interleaved half circles, turned in the target. No download.",
    ),
    adaptation_spec(
        "office-caltech", "datasets.office_caltech_photos:OfficeCaltech", "Ten objects in four sets of photos."
    ),
    adaptation_spec(
        "features",
        "datasets.features:Features",
        "Any task of images, as the features of a frozen pretrained backbone.",
        requires=("timm",),
    ),
]
