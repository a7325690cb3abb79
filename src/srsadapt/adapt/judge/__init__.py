"""Judging each term: what to suggest, what to warn of, and what needs no clinician."""
