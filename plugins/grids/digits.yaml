track: adaptation
recipe: [plain, augmented]
seeds: 3
tasks:
  - {dataset: digits, source: mnist, target: usps}
  - {dataset: digits, source: usps, target: mnist}
  - {dataset: digits, source: svhn, target: mnist}
methods: [source-only, iwc, dann, mdd, target-only]
