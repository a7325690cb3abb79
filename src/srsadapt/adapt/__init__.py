"""Adapting a pair set to another language: machines propose, people decide, and status is computed."""
