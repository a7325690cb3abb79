"""Training word vectors on a corpus."""
