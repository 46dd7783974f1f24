# The back finder: a YOLO detect model that boxes face-down piles, jokers and face-up piles.
# It looks at a small copy of the picture, and each cell of its one head sees a whole card.
nc: 3
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [32, 6, 4, 1]]
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Bottleneck, [48]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]] # 4: stride 16
  - [-1, 1, Conv, [128, 3, 2]]
  - [-1, 2, Bottleneck, [128]] # 6: stride 32

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Bottleneck, [64]] # 10: stride 16
  - [[10], 1, Detect, [nc]]
