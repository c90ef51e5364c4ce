# Each method is trained once a seed and then serves every setting. One with a head of N outputs is trained for each N.
track: fewshot
tasks:
  - {dataset: omniglot, ways: 5, shots: 1}
  - {dataset: omniglot, ways: 5, shots: 5}
  - {dataset: omniglot, target: mnist}
  - {dataset: omniglot, target: usps}
methods:
  - maml
  - pretrained-features
  - relation
  - reptile
  - meta-sgd
  - protonet
  - matching
  - anil
---
# To stay within the time, only one of the gradient methods is trained again.
track: fewshot
tasks: [{dataset: omniglot, ways: 20, shots: 1}]
methods: [maml, pretrained-features, protonet, matching, relation]
---
track: fewshot
tasks: [{dataset: omniglot, ways: 20, shots: 5}]
methods: [pretrained-features, protonet, matching, relation]
