# The published protocol, on features that are extracted once for each backbone and photo.
recipe: linear
tasks:
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: amazon, target: caltech}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: amazon, target: dslr}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: amazon, target: webcam}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: caltech, target: amazon}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: caltech, target: dslr}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: caltech, target: webcam}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: dslr, target: amazon}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: dslr, target: caltech}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: dslr, target: webcam}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: webcam, target: amazon}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: webcam, target: caltech}}
  - {dataset: features, backbone: resnet18.a1_in1k, base: {dataset: office-caltech, source: webcam, target: dslr}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: amazon, target: caltech}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: amazon, target: dslr}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: amazon, target: webcam}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: caltech, target: amazon}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: caltech, target: dslr}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: caltech, target: webcam}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: dslr, target: amazon}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: dslr, target: caltech}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: dslr, target: webcam}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: webcam, target: amazon}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: webcam, target: caltech}}
  - {dataset: features, backbone: vit_small_patch14_dinov2.lvd142m, base: {dataset: office-caltech, source: webcam, target: dslr}}
methods: [source-only, iwc, kmm, mlls, subspace-alignment, coral, tca, ot, linear-ot]
