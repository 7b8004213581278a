"""One recipe for each trained model."""
