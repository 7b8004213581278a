"""Builders that turn corpora into Parquet. Only `builder` and `corpora` import `datasets`."""
