"""What `train.py` trains: recipes, and for each kind of model its batches and checkpoint."""
