from abc import abstractmethod
from typing import Literal, NamedTuple

from dabench import Dataset, Domain, FewShotTask, Param, titled

from ..digit_collections import Name, digit_collection
from ..digit_pair import joined_origins

RECIPE = {"backbone": "conv3", "steps": 2500, "batch_size": 128}


class Characters(NamedTuple):
    """Each class has its own number."""

    train: Domain
    validation: Domain
    test: Domain
    origin: str = ""


class NewClasses(Dataset):
    """Learn from some characters; be scored on other ones or, across domains, on a collection's test digits."""

    target: Name | Literal["characters"] = Param("characters")

    @abstractmethod
    def characters(self) -> Characters: ...

    def task_name(self, dataset: str) -> str:
        name = dataset if self.target == "characters" else f"{dataset}->{self.target}"
        return titled(name, {option: value for option, value in self.overrides.items() if option != "target"})

    def build(self) -> FewShotTask:
        train, validation, test, origin = self.characters()
        if self.target != "characters":
            _, digits, digits_origin = digit_collection(self.target, side=train.x.shape[-1])
            first_free = max(part.labels.max() for part in (train, validation)) + 1
            test = Domain(digits.name, digits.x, first_free + digits.labels.astype(int))
            origin = joined_origins(origin, digits_origin)
        return FewShotTask(train, validation, test, recipe_defaults=RECIPE, data_origin=origin)
