"""Student's t distribution. SciPy is imported on first use, so that commands which test nothing start quickly."""


def two_sided_p(t: float, freedom: float) -> float:
    from scipy.special import stdtr

    return float(2 * stdtr(freedom, -abs(t)))


def critical_value(level: float, freedom: float) -> float:
    """The t whose two tails hold 1 - `level`."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + level) / 2))
