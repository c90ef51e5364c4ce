# Needs no download, and takes under a minute on two cores.
track: multitask
recipe: {name: plain, steps: 300}
tasks:
  - {dataset: related-tasks, relatedness: 0}
  - {dataset: related-tasks, relatedness: 1}
methods:
  - single-task
  - hard-sharing
  - cross-stitch
  - mtan
  - mmoe
  - {name: hard-sharing, label: hard-sharing+uncertainty, params: {weighting: uncertainty}}
  - {name: hard-sharing, label: hard-sharing+pcgrad, params: {weighting: pcgrad}}
