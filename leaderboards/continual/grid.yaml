track: continual
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: split-mnist, digits: mnist, scenario: task}
- {dataset: split-mnist, digits: mnist, scenario: domain}
- {dataset: split-mnist, digits: mnist, scenario: class}
- {dataset: permuted-mnist, digits: mnist, scenario: domain, experiences: 5}
- dataset: digit-sequence
  digits: [mnist, usps, svhn]
  scenario: domain
methods:
- name: naive
  params: {}
- name: joint
  params: {}
- name: ewc
  params: {weight: 1000.0, rows: 512}
- name: lwf
  params: {weight: 0.6, temperature: 2.0}
- name: replay
  params: {memory: 2000}
- name: der
  params: {memory: 2000, alpha: 0.3, beta: 0.0}
---
track: online
recipe:
- {name: linear}
seeds: [0, 1, 2]
tasks:
- {dataset: electricity}
- {dataset: drifting-plane, rows: 10000, columns: 5, turns: 1.0, drift: gradual, noise: 0.05}
- {dataset: drifting-plane, rows: 10000, columns: 5, turns: 1.0, drift: abrupt, noise: 0.05}
methods:
- name: last-label
  params: {}
- name: frozen
  params: {}
- name: incremental-sgd
  params:
    lr: [0.1, 0.01, 1.0]
- name: sliding-window
  params:
    window: [200, 1000, 50]
    every: 20
