"""The error of one row."""


class BadRow(Exception):
    """A row that cannot be taken in; the message says why."""
