from dabench import Stage, StagedAdapter


class AdaBN(StagedAdapter):
    """Adaptive batch normalisation (Li et al. 2017): the source model, with the target's BatchNorm statistics."""

    starts_from_source = supports_ddp = True
    test_statistics = "target"

    def build(self) -> None:
        if not any(hasattr(layer, "running_mean") for layer in self.network.modules()):
            self.board_warning = "the backbone has no BatchNorm, so this is the baseline"

    def stages(self) -> list[Stage]:
        return []
