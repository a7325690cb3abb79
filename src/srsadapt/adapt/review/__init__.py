"""Sheets for clinicians, and taking their answers back in."""
