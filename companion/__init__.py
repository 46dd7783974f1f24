"""A webcam referee for the card game James Bond.

The commands and routes in docs/ are the public surface. Every module is private.
"""

import os

# These libraries read their settings once, when imported. Nothing about a family's table may leave
# the machine, and Windows takes many seconds to open a camera with hardware transforms on.
os.environ.update(
    YOLO_OFFLINE="true",
    YOLO_AUTOINSTALL="false",
    ORT_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HUB_DISABLE_SYMLINKS_WARNING="1",
    OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS="0",
)
# OpenCV would print its own warnings at every attempt to reconnect a camera.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
# Matrices and pictures here are small, so waking more threads for each costs more than it saves.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
