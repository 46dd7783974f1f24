"""Getting pictures, video and sound in and out. It knows nothing of cards."""
