from dabench import Context, Domain, Problem, RecipeAdapter


class SourceOnly(RecipeAdapter):
    """Trains on the source. Nothing of the target reaches it, not even through normalisation."""

    def training_data(self, problem: Problem, context: Context) -> tuple[Domain, None]:
        return problem.source, None
