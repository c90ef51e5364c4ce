from dabench import Context, Domain, Problem, RecipeAdapter


class TargetOnly(RecipeAdapter):
    """Trains on the target's adaptation rows with their labels, which no ranked method sees."""

    def training_data(self, problem: Problem, context: Context) -> tuple[Domain, None]:
        return problem.target, None
