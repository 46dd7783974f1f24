# The pip reader: a YOLO classify model that names a doubtful index by all that shows of its card.
# It sees the reader's crop with the card beside it, 96x48 in all, and has the reader's classes.
nc: 95
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [32, 5, 2]]
  - [-1, 1, Conv, [32, 3, 1]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Conv, [64, 3, 1]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Conv, [96, 3, 1]]
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 1, Conv, [160, [3, 6], 1, 0]] # to one cell, so that pooling loses no layout

head:
  - [-1, 1, Classify, [nc]]
