"""Judging embeddings: word pairs, neighbours, outliers and maps."""
