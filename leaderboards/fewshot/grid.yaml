track: fewshot
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: omniglot, target: characters}
- {dataset: omniglot, target: characters, shots: 5}
- {dataset: omniglot, target: mnist}
- {dataset: omniglot, target: usps}
methods:
- name: maml
  params: {examples: 4, steps: 0.6, inner_lr: 0.6, inner_steps: 1, test_steps: 3, first_order: false, transductive: false}
- name: pretrained-features
  params: {penalty: 1.0}
- name: relation
  params: {examples: 4, steps: 1.0, train_ways: 32, width: 128}
- name: reptile
  params: {examples: 4, steps: 0.4, inner_lr: 0.1, inner_steps: 4, test_steps: 5, transductive: false}
- name: meta-sgd
  params: {examples: 4, steps: 0.4, inner_lr: 0.6, inner_steps: 1, test_steps: 1, transductive: false}
- name: protonet
  params: {examples: 4, steps: 1.0, train_ways: 60, scale: 0.3}
- name: matching
  params: {examples: 4, steps: 1.0, train_ways: 32, scale: 16.0}
- name: anil
  params: {examples: 4, steps: 1.0, inner_lr: 0.6, inner_steps: 1, test_steps: 3}
---
track: fewshot
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: omniglot, target: characters, ways: 20}
methods:
- name: maml
  params: {examples: 4, steps: 0.6, inner_lr: 0.6, inner_steps: 1, test_steps: 3, first_order: false, transductive: false}
- name: pretrained-features
  params: {penalty: 1.0}
- name: protonet
  params: {examples: 4, steps: 1.0, train_ways: 60, scale: 0.3}
- name: matching
  params: {examples: 4, steps: 1.0, train_ways: 32, scale: 16.0}
- name: relation
  params: {examples: 4, steps: 1.0, train_ways: 32, width: 128}
---
track: fewshot
recipe:
- {name: plain}
seeds: [0, 1, 2]
tasks:
- {dataset: omniglot, target: characters, ways: 20, shots: 5}
methods:
- name: pretrained-features
  params: {penalty: 1.0}
- name: protonet
  params: {examples: 4, steps: 1.0, train_ways: 60, scale: 0.3}
- name: matching
  params: {examples: 4, steps: 1.0, train_ways: 32, scale: 16.0}
- name: relation
  params: {examples: 4, steps: 1.0, train_ways: 32, width: 128}
