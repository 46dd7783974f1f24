"""What is learnt about the deck on the table: its letters, its paper and its back."""
