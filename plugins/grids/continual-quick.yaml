# Needs no download.
track: continual
recipe: {name: plain, steps: 50, batch_size: 32}
seeds: 2
tasks:
  - {dataset: split-mnist, digits: handwritten, scenario: class}
  - {dataset: digit-sequence, digits: [fonts, handwritten]}
methods: [naive, joint, ewc, lwf, {name: replay, params: {memory: 200}}, {name: der, params: {memory: 200}}]
---
track: online
recipe: linear
seeds: 2
tasks: [{dataset: drifting-plane, rows: 4000}]
methods: [last-label, frozen, incremental-sgd, sliding-window]
