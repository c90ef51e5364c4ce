# Needs no download. The model is linear, because weighting can only help a model that cannot fit everywhere at once.
recipe: linear
seeds: 10
tasks:
  - {dataset: covariate-shift, problem: regression}
  - selection-bias
  - sinc-regression
  - no-common-support
  - target-shift
  - conditional-shift
  - generalised-target-shift
  - concept-shift
methods: [source-only, true-weights, target-only, gaussian, kde, nnw, kliep, kmm, ulsif, iwc, joint-iwc, bbse, mlls,
  subspace-alignment, coral, tca, ot, linear-ot, co-training, {name: iwc, label: iwc-searched, search: true}]
---
recipe: [linear, plain]
seeds: 10
tasks:
  - {dataset: concept-shift, target_labels: 20}
  - {dataset: model-shift, target_labels: 20}
  - {dataset: other-columns, target_labels: 20}
methods: [source-only, target-only, iwc, coral, pooled, fine-tuning, tradaboost, feature-augmentation]
