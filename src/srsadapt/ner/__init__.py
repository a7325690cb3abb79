"""Named-entity recognition, as the test of an embedding in use."""
