from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from dabench import InputError, Param, Stage, StagedAdapter, Update

STYLE_CHANNELS = 32


class SagNet(StagedAdapter):
    """Style-agnostic network (Nam et al. 2021).

    An image's style is the means and deviations of its maps after the backbone's first ReLU. The network learns
    from maps with mixed styles, and to predict the same for a target image with its own. A second network learns
    to classify from style alone, and the scales and biases of the first layers learn to defeat it.

    That second network is one convolution, not a copy of the later layers. The prediction for the unchanged target
    image gets no gradient.
    """

    batch_norm, test_statistics = "separate", "target"

    adversarial: float = Param(0.01, search=(0.01, 0.1), ge=0)
    consistency: float = Param(0.001, ge=0)

    def build(self) -> None:
        layers = list(self.network.backbone.modules())
        relus = [layer for layer in layers if isinstance(layer, nn.ReLU)]
        early = layers[: layers.index(relus[0])] if relus else []
        if not (convolutions := [layer for layer in early if isinstance(layer, nn.Conv2d)]):
            raise InputError("sagnet needs a backbone with a convolution and then a ReLU")
        self.junction = relus[0]
        self.affine = [weight for layer in early for weight in layer.parameters(recurse=False) if weight.ndim == 1]
        self.style_network = nn.Sequential(
            nn.Conv2d(convolutions[-1].out_channels, STYLE_CHANNELS, 3, stride=2, padding=1),
            nn.ReLU(),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(STYLE_CHANNELS, self.output_size),
        )

    def stages(self) -> Iterator[Stage]:
        yield Stage(self.play, {self.network: 1.0, self.style_network: 1.0})

    def play(self, step: int) -> Iterator[Update]:
        batch, seen = self.batch(step), []

        def restyle(layer: nn.Module, inputs: object, maps: Tensor) -> Tensor:
            others = torch.randperm(len(maps), device=self.device)
            restyled, style_only = randomised(maps, others, torch.rand(len(maps), 1, 1, 1, device=self.device))
            seen.append(style_only)
            return restyled

        with self.junction.register_forward_hook(restyle):
            source, target = self.encode(batch.source, batch.target)
        with torch.no_grad():
            unchanged = self.network(batch.target)
        style_only = seen[0][: len(batch.labels)]
        gap = (target.outputs.softmax(dim=1) - unchanged.softmax(dim=1)).square().sum(dim=1).mean()
        confusion = only_for(self.affine, -self.style_network(style_only).log_softmax(dim=1).mean())
        loss = self.task_loss(source.outputs, batch.labels) + self.consistency * gap + self.adversarial * confusion
        yield Update(loss, self.network)
        yield Update(F.cross_entropy(self.style_network(style_only.detach()), batch.labels), self.style_network)


def randomised(maps: Tensor, others: Tensor, share: Tensor) -> tuple[Tensor, Tensor]:
    """Each image's content with `share` of another's style, and its style with that other's content."""
    mean = maps.mean(dim=(2, 3), keepdim=True)
    std = ((maps - mean).square().mean(dim=(2, 3), keepdim=True) + 1e-5).sqrt()
    content = (maps - mean) / std
    mixed_mean, mixed_std = (own + share * (own[others].detach() - own) for own in (mean, std))
    return content * mixed_std + mixed_mean, content[others].detach() * std + mean


def only_for(weights: list[nn.Parameter], loss: Tensor) -> Tensor | int:
    """A term that has the loss's gradient for these weights, and none for any other."""
    gradients = torch.autograd.grad(loss, weights, retain_graph=True) if weights else ()
    return sum((weight * gradient).sum() for weight, gradient in zip(weights, gradients, strict=True))
