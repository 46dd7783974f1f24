"""What has been seen of each pile and card, through hands, slides and stacks."""
