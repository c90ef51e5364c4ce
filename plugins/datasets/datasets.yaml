# Raw files. Each is looked for at $DABENCH_DATA/NAME/FILE, then in the cache, then at each MIRROR/FILE.
# `rows` is the size of the publisher's files, so that results can say when a local copy is a subset.

mnist:
  citation: LeCun, Cortes and Burges. The MNIST database of handwritten digits.
  terms: None stated with the files; credit the authors.
  rows: 70000
  mirrors:
    - https://ossci-datasets.s3.amazonaws.com/mnist/
    - http://yann.lecun.com/exdb/mnist/
  files:
    train-images-idx3-ubyte.gz: sha256:440fcabf73cc546fa21475e81ea370265605f56be210a4024d2ca8f203523609
    train-labels-idx1-ubyte.gz: sha256:3552534a0a558bbed6aed32b30c495cca23d567ec52cac8be1a0730e8010255c
    t10k-images-idx3-ubyte.gz: sha256:8d422c7b0a1c1c79245a5bcf07fe86e33eeafee792b84584aec276f5a2dbc4e6
    t10k-labels-idx1-ubyte.gz: sha256:f7ae60f92e00ec6debd23a6088c31dbd2371eca3ffa0defaefb259924204aec6

usps:
  citation: Hull 1994. A database for handwritten text recognition research; LeCun et al. 1990.
  terms: None stated with the files; credit the authors.
  rows: 9298
  mirrors:
    - https://www.csie.ntu.edu.tw/~cjlin/libsvmtools/datasets/multiclass/
  files:
    usps.bz2: md5:ec16c51db3855ca6c91edd34d0e9b197
    usps.t.bz2: md5:8ea070ee2aca1ac39742fdd1ef5ed118

svhn:
  citation: >-
    Netzer, Wang, Coates, Bissacco, Wu and Ng 2011.
    Reading digits in natural images with unsupervised feature learning.
  terms: Non-commercial use only.
  rows: 99289
  mirrors:
    - http://ufldl.stanford.edu/housenumbers/
  files:
    train_32x32.mat: md5:e26dedcc434d2e4c54c9b2d4a06d8373
    test_32x32.mat: md5:eb5a983be6a315427106f1b164d9cef3
