# Needs no download, and takes under a minute on two cores.
track: distillation
seeds: 5
tasks:
  - {dataset: privileged-gaussians, privileged: clean-labels}
  - {dataset: privileged-gaussians, privileged: relevant-features}
methods: [teacher, student-only, hinton, generalized, logit-matching, dkd]
---
track: distillation
recipe: {name: plain, steps: 200}
tasks: [{dataset: low-resolution-digits, digits: handwritten, teacher: {steps: 200}}]
methods: [teacher, student-only, hinton, fitnet]
