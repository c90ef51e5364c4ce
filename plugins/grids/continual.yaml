track: continual
tasks:
  - {dataset: split-mnist, scenario: task}
  - {dataset: split-mnist, scenario: domain}
  - {dataset: split-mnist, scenario: class}
  - permuted-mnist
  - digit-sequence
methods: [naive, joint, ewc, lwf, replay, der]
---
track: online
recipe: linear
tasks: [electricity, drifting-plane, {dataset: drifting-plane, drift: abrupt}]
methods: [last-label, frozen, {name: incremental-sgd, search: true}, {name: sliding-window, search: true}]
