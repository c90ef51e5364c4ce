track: distillation
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: digit-compression, digits: mnist}
- {dataset: paired-digits, student: svhn, other: mnist, rows: null}
methods:
- name: teacher
  params: {}
- name: student-only
  params: {}
- name: fitnet
  params: {imitation: 0.9, temperature: 2.0, hint_steps: 0.5, lr: 0.3}
- name: hinton
  params: {imitation: 0.9, temperature: 2.0}
- name: generalized
  params: {imitation: 1.0, temperature: 1.0}
- name: logit-matching
  params: {imitation: 1.0}
- name: dkd
  params: {imitation: 0.5, temperature: 2.0, alpha: 1.0, beta: 2.0}
---
track: distillation
recipe:
- {name: plain}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
tasks:
- {dataset: low-resolution-digits, digits: mnist, rows: 300}
- {dataset: low-resolution-digits, digits: mnist, rows: 500}
- {dataset: low-resolution-digits, digits: mnist, rows: 300, teachers: 3}
methods:
- name: teacher
  params: {}
- name: student-only
  params: {}
- name: fitnet
  params: {imitation: 0.9, temperature: 2.0, hint_steps: 0.5, lr: 0.3}
- name: hinton
  params: {imitation: 0.9, temperature: 2.0}
- name: generalized
  params: {imitation: 1.0, temperature: 1.0}
- name: logit-matching
  params: {imitation: 1.0}
- name: dkd
  params: {imitation: 0.5, temperature: 2.0, alpha: 1.0, beta: 2.0}
---
track: distillation
recipe:
- {name: plain}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19]
tasks:
- {dataset: privileged-gaussians, privileged: clean-labels, rows: 200}
- {dataset: privileged-gaussians, privileged: clean-features, rows: 200}
- {dataset: privileged-gaussians, privileged: relevant-features, rows: 200}
- {dataset: privileged-gaussians, privileged: varying-features, rows: 200}
methods:
- name: teacher
  params: {}
- name: student-only
  params: {}
- name: generalized
  params: {imitation: 1.0, temperature: 1.0}
