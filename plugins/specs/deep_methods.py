from dabench import Spec

from . import adaptation_spec

ANY = ("network",)
CLASSES = ("network", "classification")
IMAGES = ("network", "classification", "images")
FURTHER = "trains further from the source model"
VIEWS = "trains further from the source model, with augmented views"
GENERATES = "trains generators, and then further from the source model"


def _spec(name: str, target: str, paper: str, summary: str, needs: tuple[str, ...], note: str = "") -> Spec:
    return adaptation_spec(name, target, summary, paper=paper, needs=needs, note=note)


DEEP_METHODS = [
    _spec("dann", "adversarial.dann:DANN", "Ganin et al. 2016", "Domain-adversarial training.", ANY),
    _spec("mdd", "adversarial.mdd:MDD", "Zhang et al. 2019", "Margin disparity discrepancy.", CLASSES),
    _spec("adda", "adversarial.adda:ADDA", "Tzeng et al. 2017", "A target backbone that fools a critic.", ANY, FURTHER),
    _spec("cdan", "adversarial.cdan:CDAN", "Long et al. 2018", "A critic of features and predictions.", CLASSES),
    _spec("mcd", "adversarial.mcd:MCD", "Saito et al. 2018", "Maximum classifier discrepancy.", CLASSES),
    _spec(
        "iwan",
        "adversarial.iwan:IWAN",
        "Zhang et al. 2018",
        "A weighted critic, for a target with fewer classes.",
        CLASSES,
        FURTHER,
    ),
    _spec(
        "cycada",
        "generative.cycada:CyCADA",
        "Hoffman et al. 2018",
        "Translates images, and then aligns features.",
        IMAGES,
        GENERATES,
    ),
    _spec("dtn", "generative.dtn:DTN", "Taigman et al. 2017", "Draws target images from features.", IMAGES, GENERATES),
    _spec("cogan", "generative.cogan:CoGAN", "Liu and Tuzel 2016", "Draws pairs of images.", IMAGES, GENERATES),
    _spec("deep-coral", "discrepancy.deep_coral:DeepCORAL", "Sun and Saenko 2016", "Matches covariances.", ANY),
    _spec("dan", "discrepancy.dan:DAN", "Long et al. 2015", "Matches kernel means.", ANY),
    _spec(
        "deepjdot",
        "discrepancy.deepjdot:DeepJDOT",
        "Damodaran et al. 2018",
        "Optimal transport of features and labels.",
        CLASSES,
    ),
    _spec("mcc", "self_training.mcc:MCC", "Jin et al. 2020", "Minimum class confusion.", CLASSES),
    _spec(
        "shot",
        "self_training.shot:SHOT",
        "Liang et al. 2020",
        "Self-training without the source rows.",
        CLASSES,
        FURTHER,
    ),
    _spec(
        "sentry",
        "self_training.sentry:SENTRY",
        "Prabhu et al. 2021",
        "Lowers entropy where views agree.",
        IMAGES,
        VIEWS,
    ),
    _spec(
        "self-ensembling",
        "self_training.self_ensembling:SelfEnsembling",
        "French et al. 2018",
        "A student follows its own moving average.",
        IMAGES,
        VIEWS,
    ),
    _spec(
        "fixbi",
        "self_training.fixbi:FixBi",
        "Na et al. 2021",
        "Two networks on mixtures of the domains.",
        CLASSES,
        "predicts with two networks",
    ),
    _spec("sagnet", "self_training.sagnet:SagNet", "Nam et al. 2021", "Learns to ignore style.", IMAGES),
    _spec(
        "adabn",
        "self_training.adabn:AdaBN",
        "Li et al. 2017",
        "The source model with the target's BatchNorm statistics.",
        ANY,
    ),
]
