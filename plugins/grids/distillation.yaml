track: distillation
tasks: [digit-compression, paired-digits]
methods: [teacher, student-only, fitnet, hinton, generalized, logit-matching, dkd]
---
track: distillation
seeds: 10
tasks:
  - {dataset: low-resolution-digits, rows: 300}
  - {dataset: low-resolution-digits, rows: 500}
  - {dataset: low-resolution-digits, rows: 300, teachers: 3}
methods: [teacher, student-only, fitnet, hinton, generalized, logit-matching, dkd]
---
track: distillation
seeds: 20
tasks:
  - {dataset: privileged-gaussians, privileged: clean-labels}
  - {dataset: privileged-gaussians, privileged: clean-features}
  - {dataset: privileged-gaussians, privileged: relevant-features}
  - {dataset: privileged-gaussians, privileged: varying-features}
methods: [teacher, student-only, generalized]
