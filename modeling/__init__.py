"""Models, and all that surrounds their forward pass. Works on numbers and stands alone."""
