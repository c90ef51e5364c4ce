track: adaptation
recipe:
- {name: linear}
seeds: [0, 1, 2]
tasks:
- dataset: features
  base: {dataset: office-caltech, source: amazon, target: caltech, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: amazon, target: dslr, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: amazon, target: webcam, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: caltech, target: amazon, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: caltech, target: dslr, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: caltech, target: webcam, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: dslr, target: amazon, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: dslr, target: caltech, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: dslr, target: webcam, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: webcam, target: amazon, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: webcam, target: caltech, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: webcam, target: dslr, size: null, transductive: true}
  backbone: resnet18.a1_in1k
  side: null
- dataset: features
  base: {dataset: office-caltech, source: amazon, target: caltech, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: amazon, target: dslr, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: amazon, target: webcam, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: caltech, target: amazon, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: caltech, target: dslr, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: caltech, target: webcam, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: dslr, target: amazon, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: dslr, target: caltech, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: dslr, target: webcam, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: webcam, target: amazon, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: webcam, target: caltech, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
- dataset: features
  base: {dataset: office-caltech, source: webcam, target: dslr, size: null, transductive: true}
  backbone: vit_small_patch14_dinov2.lvd142m
  side: null
methods:
- name: source-only
  params: {}
- name: iwc
  params: {flattening: 1.0, max_weight: null, components: null, classifier: auto, c: null, folds: 5}
- name: kmm
  params: {flattening: 1.0, max_weight: null, components: null, bandwidth: null, penalty: null, centres: 200, bound: 1000.0}
- name: mlls
  params: {}
- name: subspace-alignment
  params: {components: 30}
- name: coral
  params: {shrinkage: null}
- name: tca
  params: {kernel: linear, components: 30, mu: 1.0, centres: 500}
- name: ot
  params: {plan: entropic, reg: 0.1, class_reg: 0.1, batch: 2000}
- name: linear-ot
  params: {shrinkage: null}
