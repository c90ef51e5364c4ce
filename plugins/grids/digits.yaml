# The published table. Runs that share a stage stand apart, so that no worker waits for another.
recipe: plain
seeds: 3
tasks:
  - {dataset: digits, source: mnist, target: usps}
  - {dataset: digits, source: usps, target: mnist}
  - {dataset: digits, source: svhn, target: mnist}
methods:
  [source-only, target-only, dann, mdd, cycada, cdan, mcd, adda, deep-coral, dan, deepjdot, mcc, adabn, shot, sentry,
   self-ensembling, fixbi, sagnet, dtn, cogan,
   {name: cycada, label: cycada-pixel, params: {feature_level: false, test_statistics: training}},
   {name: cycada, label: cycada-feature, params: {pixel_level: false}}]
---
recipe: augmented
seeds: 3
tasks:
  - {dataset: digits, source: mnist, target: usps}
  - {dataset: digits, source: usps, target: mnist}
  - {dataset: digits, source: svhn, target: mnist}
methods: [source-only, target-only, dann, mdd, self-ensembling]
---
# The baseline with as many steps as the longest method takes in all its stages.
recipe: {name: plain, steps: 7000}
seeds: 3
tasks:
  - {dataset: digits, source: mnist, target: usps}
  - {dataset: digits, source: usps, target: mnist}
  - {dataset: digits, source: svhn, target: mnist}
methods: [source-only]
---
recipe: plain
seeds: 3
tasks: [{dataset: digits, source: svhn, target: mnist}]
methods:
  - {name: cycada, label: cycada-no-cycle, params: {cycle: 0}}
  - {name: cycada, label: cycada-no-semantic, params: {semantic: 0}}
---
# Partial adaptation: the target has only the digits 0 to 4.
recipe: plain
seeds: 3
tasks:
  - {dataset: digits, source: mnist, target: usps, target_classes: 5}
  - {dataset: digits, source: usps, target: mnist, target_classes: 5}
  - {dataset: digits, source: svhn, target: mnist, target_classes: 5}
methods: [source-only, adda, iwan]
---
# No default was tuned on these.
recipe: plain
seeds: 3
tasks:
  - {dataset: digits, source: mnist, target: usps-rotated-30}
  - {dataset: digits, source: usps, target: mnist-colour}
  - {dataset: digits, source: svhn, target: mnist, target_labels: 30}
methods: [source-only, adabn, adda, shot]
---
# These images need no download, so a published board shows their sheets.
recipe: {name: plain, steps: 1000}
seeds: 3
tasks: [font-digits]
methods: [source-only, cycada]
