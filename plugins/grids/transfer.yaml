track: transfer
tasks: [{dataset: digit-transfer, source: usps, target: mnist}]
methods: [scratch, raw, random-network, pca, kernel-pca, ica, nmf, autoencoder, supervised, semi-supervised, simclr, supcon]
---
# Without fine-tuning, which takes the pretrained backbones minutes a run on one core.
track: transfer
tasks: [{dataset: photo-transfer, source: amazon, target: caltech, labels: [2, 10], evaluations: [linear, knn]}]
methods:
  - scratch
  - raw
  - random-network
  - pca
  - supervised
  - {name: pretrained, label: resnet18, params: {backbone: resnet18.a1_in1k, side: 112}}
  - {name: pretrained, label: dinov2-small, params: {backbone: vit_small_patch14_dinov2.lvd142m, side: 112}}
