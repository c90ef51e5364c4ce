from torch import nn

from dabench import Backbone, FlattenChannelsLast, output_size

FEATURES = 128


class ConvNet(Backbone):
    def build(self, input_shape: tuple[int, ...]) -> nn.Module:
        convolutions = nn.Sequential(
            nn.Conv2d(input_shape[0], 16, 5, stride=2, padding=2, bias=False),
            nn.MaxPool2d(2, ceil_mode=True),
            nn.BatchNorm2d(16),
            nn.ReLU(inplace=True),
            nn.Conv2d(16, 48, 3, padding=1, bias=False),
            nn.MaxPool2d(2, ceil_mode=True),
            nn.BatchNorm2d(48),
            nn.ReLU(inplace=True),
            FlattenChannelsLast(),
        )
        return nn.Sequential(
            convolutions,
            nn.Linear(output_size(convolutions, input_shape), FEATURES, bias=False),
            nn.BatchNorm1d(FEATURES),
            nn.ReLU(inplace=True),
            nn.Dropout(0.5),
        )
