"""Annotated corpora: one file for each format."""
