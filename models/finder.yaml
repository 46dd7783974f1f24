# The finder: a YOLO pose model that finds corner indices, face-down piles and jokers.
# An index has three keypoints: its top, its bottom, and the centre of its card.
# Only its indices are used: at their scale it sees too little of a card to find backs reliably.
# Channel counts are multiples of 16 and the activation is ReLU, which CPUs run fastest.
nc: 3
kpt_shape: [3, 3]
reg_max: 1
activation: torch.nn.ReLU()

backbone:
  - [-1, 1, Conv, [32, 6, 4, 1]] # stride 4 at once: full-size layers cost the most
  - [-1, 1, Conv, [48, 3, 2]]
  - [-1, 1, Conv, [48, 3, 1]] # 2: stride 8
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 2, Bottleneck, [64]] # 4: stride 16
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 2, Bottleneck, [96]] # 6: stride 32, which sees a whole card

head:
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 4], 1, Concat, [1]]
  - [-1, 1, Conv, [64, 1, 1]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, nn.Upsample, [None, 2, nearest]]
  - [[-1, 2], 1, Concat, [1]]
  - [-1, 1, Conv, [48, 1, 1]]
  - [-1, 1, Conv, [32, 3, 1]] # 14: stride 8
  - [[14, 6], 1, Pose, [nc, kpt_shape]]
