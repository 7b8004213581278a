"""Metrics, baselines and the commands that score the shipped models."""
