"""`reproduce`: a paper's whole study, from corpora to report."""
