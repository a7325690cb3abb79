"""Making corpora, and training embeddings on them."""
