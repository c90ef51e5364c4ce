track: adaptation
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: digits, source: mnist, target: usps, target_classes: 10}
- {dataset: digits, source: usps, target: mnist, target_classes: 10}
- {dataset: digits, source: svhn, target: mnist, target_classes: 10}
methods:
- name: source-only
  params: {}
- name: target-only
  params: {}
- name: dann
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.2}
- name: mdd
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.07, margin: 4.0}
- name: cycada
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, pixel_level: true, cycle: 1.0, semantic: 0.3, pixel_steps: 0.3, task_steps: 0.3, feature_level: true, feature_steps: 0.4, feature_lr: 0.03, gate: 0.55}
- name: cdan
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.2, match_shares: true}
- name: mcd
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.25, head_weight: 0.15}
- name: adda
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, steps: 0.4, lr: 0.03}
- name: deep-coral
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 10.0}
- name: dan
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 1.0}
- name: deepjdot
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.3, alpha: 1.0}
- name: mcc
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 1.0, temperature: 2.5}
- name: adabn
  params: {batch_norm: joint, test_statistics: target, target_label_weight: 1.0}
- name: shot
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, beta: 0.1, steps: 0.5, lr: 0.1}
- name: sentry
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, weight: 1.0, diversity: 0.1, strokes: true, steps: 0.2, lr: 0.2}
- name: self-ensembling
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, weight: 10.0, balance: 0.1, threshold: 0.0, temperature: 0.5, decay: 0.95, strokes: true, steps: 1.0}
- name: fixbi
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.2, dann_steps: 0.5, steps: 0.15, lr: 0.1, ratio: 0.7}
- name: sagnet
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, adversarial: 0.01, consistency: 0.001}
- name: dtn
  params: {batch_norm: joint, test_statistics: target, target_label_weight: 1.0, alpha: 30.0, beta: 50.0, steps: 0.3, task_steps: 0.1}
- name: cogan
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, coupling: 0.1, weight: 1.0, steps: 0.6, task_steps: 0.15}
- name: cycada
  label: cycada-pixel
  params: {batch_norm: separate, test_statistics: training, target_label_weight: 1.0, pixel_level: true, cycle: 1.0, semantic: 0.3, pixel_steps: 0.3, task_steps: 0.3, feature_level: false, feature_steps: 0.4, feature_lr: 0.03, gate: 0.55}
- name: cycada
  label: cycada-feature
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, pixel_level: false, cycle: 1.0, semantic: 0.3, pixel_steps: 0.3, task_steps: 0.3, feature_level: true, feature_steps: 0.4, feature_lr: 0.03, gate: 0.55}
---
track: adaptation
recipe:
- {name: augmented}
seeds: [0, 1, 2]
tasks:
- {dataset: digits, source: mnist, target: usps, target_classes: 10}
- {dataset: digits, source: usps, target: mnist, target_classes: 10}
- {dataset: digits, source: svhn, target: mnist, target_classes: 10}
methods:
- name: source-only
  params: {}
- name: target-only
  params: {}
- name: dann
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.2}
- name: mdd
  params: {batch_norm: joint, test_statistics: training, target_label_weight: 1.0, weight: 0.07, margin: 4.0}
- name: self-ensembling
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, weight: 10.0, balance: 0.1, threshold: 0.0, temperature: 0.5, decay: 0.95, strokes: true, steps: 1.0}
---
track: adaptation
recipe:
- {name: plain, steps: 7000}
seeds: [0, 1, 2]
tasks:
- {dataset: digits, source: mnist, target: usps, target_classes: 10}
- {dataset: digits, source: usps, target: mnist, target_classes: 10}
- {dataset: digits, source: svhn, target: mnist, target_classes: 10}
methods:
- name: source-only
  params: {}
---
track: adaptation
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: digits, source: svhn, target: mnist, target_classes: 10}
methods:
- name: cycada
  label: cycada-no-cycle
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, pixel_level: true, cycle: 0.0, semantic: 0.3, pixel_steps: 0.3, task_steps: 0.3, feature_level: true, feature_steps: 0.4, feature_lr: 0.03, gate: 0.55}
- name: cycada
  label: cycada-no-semantic
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, pixel_level: true, cycle: 1.0, semantic: 0.0, pixel_steps: 0.3, task_steps: 0.3, feature_level: true, feature_steps: 0.4, feature_lr: 0.03, gate: 0.55}
---
track: adaptation
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: digits, source: mnist, target: usps, target_classes: 5}
- {dataset: digits, source: usps, target: mnist, target_classes: 5}
- {dataset: digits, source: svhn, target: mnist, target_classes: 5}
methods:
- name: source-only
  params: {}
- name: adda
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, steps: 0.4, lr: 0.03}
- name: iwan
  params: {batch_norm: frozen, test_statistics: training, target_label_weight: 1.0, weight: 0.3, gamma: 0.1, steps: 0.3, lr: 0.01}
---
track: adaptation
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: digits, source: mnist, target: usps-rotated-30, target_classes: 10}
- {dataset: digits, source: usps, target: mnist-colour, target_classes: 10}
- {dataset: digits, source: svhn, target: mnist, target_classes: 10, target_labels: 30}
methods:
- name: source-only
  params: {}
- name: adabn
  params: {batch_norm: joint, test_statistics: target, target_label_weight: 1.0}
- name: adda
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, steps: 0.4, lr: 0.03}
- name: shot
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, beta: 0.1, steps: 0.5, lr: 0.1}
---
track: adaptation
recipe:
- {name: plain, steps: 1000}
seeds: [0, 1, 2]
tasks:
- {dataset: font-digits, source: fonts, target: handwritten, target_classes: 10}
methods:
- name: source-only
  params: {}
- name: cycada
  params: {batch_norm: separate, test_statistics: target, target_label_weight: 1.0, pixel_level: true, cycle: 1.0, semantic: 0.3, pixel_steps: 0.3, task_steps: 0.3, feature_level: true, feature_steps: 0.4, feature_lr: 0.03, gate: 0.55}
