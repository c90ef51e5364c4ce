track: multitask
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- dataset: multi-mnist
  digits: mnist
  subtasks: [left, right]
methods:
- name: mmoe
  params: {weighting: equal, experts: 3}
- name: mtan
  params: {weighting: equal}
- name: cross-stitch
  params: {weighting: equal, own_share: 0.9}
- name: single-task
  params: {}
- name: hard-sharing
  label: hard-sharing+gradnorm
  params:
    weighting: {name: gradnorm, alpha: 1.5, lr: 0.01}
- name: hard-sharing
  label: hard-sharing+mgda
  params:
    weighting: {name: mgda, normalise: none}
- name: hard-sharing
  label: hard-sharing+pcgrad
  params: {weighting: pcgrad}
- name: hard-sharing
  label: hard-sharing+uncertainty
  params: {weighting: uncertainty}
- name: hard-sharing
  label: hard-sharing+dwa
  params:
    weighting: {name: dwa, temperature: 2.0, window: 50}
- name: hard-sharing
  params: {weighting: equal}
---
track: multitask
recipe:
- {name: plain, steps: 500}
seeds: [0, 1, 2]
tasks:
- dataset: digit-domains
  domains: [mnist, usps, svhn]
  rows: 1000
methods:
- name: mmoe
  params: {weighting: equal, experts: 3}
- name: mtan
  params: {weighting: equal}
- name: cross-stitch
  params: {weighting: equal, own_share: 0.9}
- name: single-task
  params: {}
- name: hard-sharing
  params: {weighting: equal}
---
track: multitask
recipe:
- {name: plain}
seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
tasks:
- {dataset: related-tasks, relatedness: 0.0, rows: 600}
- {dataset: related-tasks, relatedness: 0.5, rows: 600}
- {dataset: related-tasks, relatedness: 0.9, rows: 600}
- {dataset: related-tasks, relatedness: 1.0, rows: 600}
methods:
- name: single-task
  params: {}
- name: hard-sharing
  params: {weighting: equal}
- name: cross-stitch
  params: {weighting: equal, own_share: 0.9}
- name: mtan
  params: {weighting: equal}
- name: mmoe
  params: {weighting: equal, experts: 3}
- name: mmoe
  label: mmoe+uncertainty
  params: {weighting: uncertainty, experts: 3}
- name: hard-sharing
  label: hard-sharing+fixed
  params:
    weighting:
      name: fixed
      weights: {value: 3.0}
- name: hard-sharing
  label: hard-sharing+mgda
  params:
    weighting: {name: mgda, normalise: none}
