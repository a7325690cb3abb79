"""Concept linking: from a mention to the concepts of a terminology, and how well a model does that."""
