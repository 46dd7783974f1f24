"""Running the networks: a picture in, detections out."""
