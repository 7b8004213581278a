"""Model cards, rendered from each checkpoint's recipe and results."""
