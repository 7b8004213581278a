"""Vocabularies, sheets as tokens, and the Hugging Face tokenizers that hold them."""
