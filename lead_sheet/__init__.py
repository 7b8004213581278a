"""Music without machine learning."""
