# What `dabench compare` tries. Where the estimates tie, the earlier recipe wins.
input_weights: iwc
class_weights: mlls
alignment: coral
tables:
  - {recipe: linear, methods: [iwc, kmm, bbse, mlls, coral]}
  - {recipe: boosted-trees, methods: [iwc, mlls], max_columns: 200}
  - {recipe: boosted-trees, methods: [], max_columns: 1000}
images:
  - {recipe: {name: plain, steps: 400}, methods: [iwc, mlls, dann, adabn]}
