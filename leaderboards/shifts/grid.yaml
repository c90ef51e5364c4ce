track: adaptation
recipe:
- {name: linear}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
tasks:
- {dataset: covariate-shift, rows: 2000, columns: 10, shift: 0.7, draw: 0, problem: regression, noise: 0.2}
- {dataset: selection-bias, rows: 2000, columns: 10, shift: 2.0, draw: 0, problem: classification, noise: 0.2}
- {dataset: sinc-regression, rows: 2000, columns: 1, shift: 1.0, draw: 0, noise: 0.25}
- {dataset: no-common-support, rows: 2000, columns: 10, shift: 1.25, draw: 0, problem: classification, noise: 0.2}
- {dataset: target-shift, rows: 2000, columns: 10, shift: 1.0, draw: 0, classes: 3}
- {dataset: conditional-shift, rows: 2000, columns: 10, shift: 1.0, draw: 0, classes: 3}
- {dataset: generalised-target-shift, rows: 2000, columns: 10, shift: 1.0, draw: 0, classes: 3}
- {dataset: concept-shift, rows: 2000, columns: 10, shift: 1.0, draw: 0, problem: classification, noise: 0.2}
methods:
- name: source-only
  params: {}
- name: true-weights
  params: {}
- name: target-only
  params: {}
- name: gaussian
  params: {flattening: 1.0, max_weight: null, components: null}
- name: kde
  params: {flattening: 1.0, max_weight: null, components: null, bandwidth: null}
- name: nnw
  params: {flattening: 1.0, max_weight: null, components: null, neighbours: null}
- name: kliep
  params: {flattening: 1.0, max_weight: null, components: null, bandwidth: null, centres: 300}
- name: kmm
  params: {flattening: 1.0, max_weight: null, components: null, bandwidth: null, penalty: null, centres: 200, bound: 1000.0}
- name: ulsif
  params: {flattening: 1.0, max_weight: null, components: null, bandwidth: null, penalty: null, centres: 200, relative: 0.0}
- name: iwc
  params: {flattening: 1.0, max_weight: null, components: null, classifier: auto, c: null, folds: 5}
- name: joint-iwc
  params: {flattening: 1.0, max_weight: null, components: null, classifier: auto, c: null}
- name: bbse
  params: {}
- name: mlls
  params: {}
- name: subspace-alignment
  params: {components: 30}
- name: coral
  params: {shrinkage: null}
- name: tca
  params: {kernel: linear, components: 30, mu: 1.0, centres: 500}
- name: ot
  params: {plan: entropic, reg: 0.1, class_reg: 0.1, batch: 2000}
- name: linear-ot
  params: {shrinkage: null}
- name: co-training
  params: {rounds: 5, share: 0.8}
- name: iwc
  label: iwc-searched
  params:
    flattening: [1.0, 0.25, 0.5]
    max_weight: null
    components: null
    classifier: auto
    c: null
    folds: 5
---
track: adaptation
recipe:
- {name: linear}
- {name: plain}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
tasks:
- {dataset: concept-shift, rows: 2000, columns: 10, shift: 1.0, draw: 0, problem: classification, noise: 0.2, target_labels: 20}
- {dataset: model-shift, rows: 2000, columns: 10, shift: 1.0, draw: 0, problem: regression, noise: 0.2, target_labels: 20}
- {dataset: other-columns, rows: 2000, columns: 10, shift: 1.0, draw: 0, problem: classification, noise: 0.2, target_labels: 20}
methods:
- name: source-only
  params: {}
- name: target-only
  params: {}
- name: iwc
  params: {flattening: 1.0, max_weight: null, components: null, classifier: auto, c: null, folds: 5}
- name: coral
  params: {shrinkage: null}
- name: pooled
  params: {share: 0.5}
- name: fine-tuning
  params: {steps: 0.1, lr: 0.3}
- name: tradaboost
  params: {rounds: 10}
- name: feature-augmentation
  params: {}
