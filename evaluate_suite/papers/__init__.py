"""Both papers, rerun."""
