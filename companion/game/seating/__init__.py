"""Where the sides sit, whose pile is whose, and whether the deal is right."""
