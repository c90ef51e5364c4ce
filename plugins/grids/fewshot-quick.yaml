# Needs no download, and takes under a minute on two cores.
track: fewshot
recipe: {name: plain, steps: 80, batch_size: 80}
seeds: 2
tasks: [{dataset: scribbles, queries: 2}]
methods:
  - reptile
  - maml
  - {name: maml, label: maml-transductive, params: {transductive: true}}
  - meta-sgd
  - anil
  - pretrained-features
  - protonet
  - matching
  - relation
---
track: fewshot
recipe: {name: plain, steps: 80, batch_size: 80}
seeds: 2
tasks: [{dataset: scribbles, target: handwritten, shots: 5}]
methods: [pretrained-features, protonet, matching, anil]
