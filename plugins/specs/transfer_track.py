from functools import partial

from . import track_spec

_spec = partial(track_spec, "transfer")
_method = partial(_spec, needs=("network",))
_fixed = partial(_method, note="only a head is fine-tuned")
IMAGES, LABELLED = ("network", "images"), ("network", "a labelled source")
VIEWS = "learns from augmented views"

METHODS = [
    _method("scratch", "transfer.untrained:Scratch", "A network trained on the few labels alone. The baseline."),
    _fixed("raw", "transfer.untrained:Raw", "The inputs themselves."),
    _method("random-network", "transfer.untrained:RandomNetwork", "The backbone with its initial weights."),
    _fixed("pca", "transfer.decompositions:PCA", "Principal components.", paper="Pearson 1901"),
    _fixed("kernel-pca", "transfer.decompositions:KernelPCA", "Under a kernel.", paper="Schölkopf et al. 1998"),
    _fixed("ica", "transfer.decompositions:ICA", "Independent components.", paper="Hyvärinen 1999"),
    _fixed("nmf", "transfer.decompositions:NMF", "Non-negative parts.", paper="Lee and Seung 1999"),
    _method(
        "autoencoder",
        "transfer.autoencoder:Autoencoder",
        "Features from which the input can be restored.",
        paper="Hinton and Salakhutdinov 2006",
    ),
    _spec("supervised", "transfer.supervised:Supervised", "Pre-training on the source's labels.", needs=LABELLED),
    _spec(
        "semi-supervised",
        "transfer.supervised:SemiSupervised",
        "The source's labels, and FixMatch on the target's rows.",
        needs=(*LABELLED, "images"),
        paper="Sohn et al. 2020",
        note=VIEWS,
    ),
    _spec(
        "simclr",
        "transfer.contrastive:SimCLR",
        "Two views of an image find each other.",
        needs=IMAGES,
        paper="Chen et al. 2020",
        note=VIEWS,
    ),
    _spec(
        "supcon",
        "transfer.contrastive:SupCon",
        "Views of one class find each other.",
        needs=(*LABELLED, "images"),
        paper="Khosla et al. 2020",
        note=VIEWS,
    ),
    _spec(
        "pretrained",
        "transfer.pretrained:Pretrained",
        "A pretrained backbone, by its name in timm.",
        needs=IMAGES,
        requires=("timm",),
        note="its own network, trained by others on far more data",
    ),
]

DATASETS = [
    _spec("digit-transfer", "datasets.transfer.digits:DigitTransfer", "A collection of digits, perhaps after another."),
    _spec("photo-transfer", "datasets.transfer.photos:PhotoTransfer", "A domain of the Office-Caltech photos."),
]

GRIDS = [
    _spec("transfer", "grids:transfer.yaml", "Representations of digits and photos, at several numbers of labels."),
    _spec("transfer-quick", "grids:transfer-quick.yaml", "Representations of small digits in about a minute."),
]
