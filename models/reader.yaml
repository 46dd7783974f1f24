# The reader: a YOLO classify model that names the glyph and the suit in an upright 32x48 crop of an index.
# Its classes are in companion/vision/models/classes.py.
nc: 95
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [32, 5, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Conv, [64, 3, 1]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Conv, [160, [6, 4], 1, 0]] # to one cell, so that pooling loses no layout

head:
  - [-1, 1, Classify, [nc]]
