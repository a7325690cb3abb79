"""The native engine: one Numba kernel for skip-gram and CBOW, with or without n-grams."""
