"""Annotated corpora: texts, their entities, and the ids of those entities' concepts."""
