track: adaptation
recipe:
- {name: nearest-neighbour}
seeds: [0, 1, 2]
tasks:
- {dataset: office-caltech-surf, source: amazon, target: caltech, transductive: true}
- {dataset: office-caltech-surf, source: amazon, target: dslr, transductive: true}
- {dataset: office-caltech-surf, source: amazon, target: webcam, transductive: true}
- {dataset: office-caltech-surf, source: caltech, target: amazon, transductive: true}
- {dataset: office-caltech-surf, source: caltech, target: dslr, transductive: true}
- {dataset: office-caltech-surf, source: caltech, target: webcam, transductive: true}
- {dataset: office-caltech-surf, source: dslr, target: amazon, transductive: true}
- {dataset: office-caltech-surf, source: dslr, target: caltech, transductive: true}
- {dataset: office-caltech-surf, source: dslr, target: webcam, transductive: true}
- {dataset: office-caltech-surf, source: webcam, target: amazon, transductive: true}
- {dataset: office-caltech-surf, source: webcam, target: caltech, transductive: true}
- {dataset: office-caltech-surf, source: webcam, target: dslr, transductive: true}
methods:
- name: source-only
  params: {}
- name: kmm
  params: {flattening: 1.0, max_weight: null, components: null, bandwidth: null, penalty: null, centres: 200, bound: 1000.0}
- name: iwc
  params: {flattening: 1.0, max_weight: null, components: null, classifier: auto, c: null, folds: 5}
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
- name: ot
  label: ot-class-regularised
  params: {plan: class-regularised, reg: 0.1, class_reg: 0.1, batch: 2000}
---
track: adaptation
recipe:
- {name: linear}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
tasks:
- {dataset: amazon-reviews, source: books, target: kitchen}
- {dataset: amazon-reviews, source: electronics, target: dvd}
- {dataset: heart-disease, source: others, target: cleveland}
- {dataset: heart-disease, source: others, target: hungary}
- {dataset: heart-disease, source: others, target: long-beach}
- {dataset: heart-disease, source: others, target: switzerland}
- {dataset: wine-quality, source: red, target: white}
- {dataset: wine-quality, source: white, target: red}
- dataset: label-shift
  base:
    dataset: amazon-reviews
    source: [books, dvd]
    target: kitchen
  domains: source
  alpha: 0.5
  rows: 2000
  draw: 4
methods:
- name: source-only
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
---
track: adaptation
recipe:
- {name: linear}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
tasks:
- {dataset: office-caltech-surf, source: amazon, target: webcam, transductive: true, target_labels: 30}
- {dataset: wine-quality, source: white, target: red, target_labels: 30}
methods:
- name: source-only
  params: {}
- name: coral
  params: {shrinkage: null}
- name: pooled
  params: {share: 0.5}
- name: tradaboost
  params: {rounds: 10}
- name: feature-augmentation
  params: {}
