# The published protocol: all rows, scored by the nearest neighbour.
recipe: nearest-neighbour
seeds: 3
tasks:
  - {dataset: office-caltech-surf, source: amazon, target: caltech}
  - {dataset: office-caltech-surf, source: amazon, target: dslr}
  - {dataset: office-caltech-surf, source: amazon, target: webcam}
  - {dataset: office-caltech-surf, source: caltech, target: amazon}
  - {dataset: office-caltech-surf, source: caltech, target: dslr}
  - {dataset: office-caltech-surf, source: caltech, target: webcam}
  - {dataset: office-caltech-surf, source: dslr, target: amazon}
  - {dataset: office-caltech-surf, source: dslr, target: caltech}
  - {dataset: office-caltech-surf, source: dslr, target: webcam}
  - {dataset: office-caltech-surf, source: webcam, target: amazon}
  - {dataset: office-caltech-surf, source: webcam, target: caltech}
  - {dataset: office-caltech-surf, source: webcam, target: dslr}
methods: [source-only, kmm, iwc, mlls, subspace-alignment, coral, tca, ot, linear-ot,
  {name: ot, label: ot-class-regularised, params: {plan: class-regularised}}]
---
recipe: linear
seeds: 10
tasks:
  - {dataset: amazon-reviews, source: books, target: kitchen}
  - {dataset: amazon-reviews, source: electronics, target: dvd}
  - {dataset: heart-disease, source: others, target: cleveland}
  - {dataset: heart-disease, source: others, target: hungary}
  - {dataset: heart-disease, source: others, target: long-beach}
  - {dataset: heart-disease, source: others, target: switzerland}
  - {dataset: wine-quality, source: red, target: white}
  - {dataset: wine-quality, source: white, target: red}
  # The first draw that leaves the rarer class 10% to 30% of the target. Draw 0 leaves it none.
  - {dataset: label-shift, base: {dataset: amazon-reviews, source: [books, dvd], target: kitchen}, alpha: 0.5, draw: 4}
methods: [source-only, target-only, gaussian, kde, nnw, kliep, kmm, ulsif, iwc, joint-iwc, bbse, mlls,
  subspace-alignment, coral, tca, ot, linear-ot, co-training]
---
recipe: linear
seeds: 10
tasks:
  - {dataset: office-caltech-surf, source: amazon, target: webcam, target_labels: 30}
  - {dataset: wine-quality, source: white, target: red, target_labels: 30}
methods: [source-only, coral, pooled, tradaboost, feature-augmentation]
