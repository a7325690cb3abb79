"""Goes once cli/demo.py imports from `benchmark_tables`."""

from srsadapt.report.benchmark_tables import benchmark_tables

__all__ = ["benchmark_tables"]
