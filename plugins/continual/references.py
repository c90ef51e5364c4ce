from dabench import Experience, SequentialLearner


class Naive(SequentialLearner):
    """Trains on each experience in turn, and does nothing against forgetting."""

    supports_ddp = True


class Joint(Naive):
    """Goes on training on all experiences so far, for as many steps as each of them had."""

    def steps_for(self, experience: Experience) -> float:
        return experience.number + 1
