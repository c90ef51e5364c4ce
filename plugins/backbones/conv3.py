from torch import nn

from dabench import Backbone, FlattenChannelsLast


class Conv3(Backbone):
    """Three convolutions and no dense layer, whose features carry over to new classes."""

    replayable = True

    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        convolutions = (
            nn.Conv2d(input_shape[0], 32, 5, stride=2, padding=2, bias=False),
            nn.Conv2d(32, 64, 3, padding=1, bias=False),
            nn.Conv2d(64, 64, 3, padding=1, bias=False),
        )
        blocks = (
            nn.Sequential(
                each, nn.MaxPool2d(2, ceil_mode=True), nn.BatchNorm2d(each.out_channels), nn.ReLU(inplace=True)
            )
            for each in convolutions
        )
        return nn.Sequential(*blocks, FlattenChannelsLast())
