"""Model cards and the results pages, rendered from recipes and results."""
