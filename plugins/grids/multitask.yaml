track: multitask
tasks: [multi-mnist]
methods:
  - mmoe
  - mtan
  - cross-stitch
  - single-task
  - {name: hard-sharing, label: hard-sharing+gradnorm, params: {weighting: gradnorm}}
  - {name: hard-sharing, label: hard-sharing+mgda, params: {weighting: mgda}}
  - {name: hard-sharing, label: hard-sharing+pcgrad, params: {weighting: pcgrad}}
  - {name: hard-sharing, label: hard-sharing+uncertainty, params: {weighting: uncertainty}}
  - {name: hard-sharing, label: hard-sharing+dwa, params: {weighting: dwa}}
  - hard-sharing
---
track: multitask
recipe: {name: plain, steps: 500}
tasks: [{dataset: digit-domains, rows: 1000}]
methods:
  - mmoe
  - mtan
  - cross-stitch
  - single-task
  - hard-sharing
---
track: multitask
seeds: 10
tasks:
  - {dataset: related-tasks, relatedness: 0}
  - {dataset: related-tasks, relatedness: 0.5}
  - {dataset: related-tasks, relatedness: 0.9}
  - {dataset: related-tasks, relatedness: 1}
methods:
  - single-task
  - hard-sharing
  - cross-stitch
  - mtan
  - mmoe
  - {name: mmoe, label: mmoe+uncertainty, params: {weighting: uncertainty}}
  - {name: hard-sharing, label: hard-sharing+fixed, params: {weighting: {name: fixed, weights: {value: 3}}}}
  - {name: hard-sharing, label: hard-sharing+mgda, params: {weighting: mgda}}
