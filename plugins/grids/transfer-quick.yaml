# Needs no download.
track: transfer
recipe: {name: plain, steps: 200, batch_size: 48}
seeds: 2
tasks: [{dataset: digit-transfer, source: fonts, target: handwritten, labels: [1, 5], fine_tuning_steps: 40}]
methods: [scratch, raw, random-network, pca, supervised, simclr]
