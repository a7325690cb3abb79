"""Fetching text from services into files, which the sources then read like any others."""
