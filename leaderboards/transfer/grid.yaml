track: transfer
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: digit-transfer, source: usps, target: mnist}
methods:
- name: scratch
  params: {}
- name: raw
  params: {}
- name: random-network
  params: {}
- name: pca
  params: {components: 32}
- name: kernel-pca
  params: {components: 32}
- name: ica
  params: {components: 32}
- name: nmf
  params: {components: 32}
- name: autoencoder
  params: {hidden: 256}
- name: supervised
  params: {}
- name: semi-supervised
  params: {threshold: 0.95, weight: 1.0}
- name: simclr
  params: {temperature: 0.5}
- name: supcon
  params: {temperature: 0.1}
---
track: transfer
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- dataset: photo-transfer
  source: amazon
  target: caltech
  size: 112
  labels: [2, 10]
  evaluations: [linear, knn]
methods:
- name: scratch
  params: {}
- name: raw
  params: {}
- name: random-network
  params: {}
- name: pca
  params: {components: 32}
- name: supervised
  params: {}
- name: pretrained
  label: resnet18
  params: {backbone: resnet18.a1_in1k, side: 112, lr: 0.0001}
- name: pretrained
  label: dinov2-small
  params: {backbone: vit_small_patch14_dinov2.lvd142m, side: 112, lr: 0.0001}
