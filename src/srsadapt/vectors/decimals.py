"""Reading millions of decimal numbers, several times faster than NumPy does."""

import numpy as np

from srsadapt.compiling import compiled

_POWERS = 10.0 ** np.arange(-60, 61)
_SPACE, _LINE_END, _PLUS, _MINUS, _POINT, _ZERO, _E = b" \n+-.0e"


@compiled(nogil=True)
def parse_rows(text: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Fill a row of `matrix` from each line, every one of which ends with a line feed.

    The result marks the lines that are not a key and just so many plain numbers: those are left to a slower reader.
    """
    odd = np.zeros(len(matrix), np.bool_)
    at = 0
    for row in range(len(matrix)):
        while text[at] > _SPACE:
            at += 1
        column = 0
        while text[at] != _LINE_END:
            if text[at] <= _SPACE:
                at += 1
                continue
            sign = -1.0 if text[at] == _MINUS else 1.0
            at += sign < 0
            value = exponent = digits = 0
            while _ZERO <= text[at] <= _ZERO + 9:
                value, digits, at = 10 * value + text[at] - _ZERO, digits + 1, at + 1
            at += text[at] == _POINT
            while _ZERO <= text[at] <= _ZERO + 9:
                if digits < 18:  # further decimals are beyond a float32, and would overflow
                    value, digits, exponent = 10 * value + text[at] - _ZERO, digits + 1, exponent - 1
                at += 1
            if text[at] | 32 == _E and text[at + 1] in (_PLUS, _MINUS):
                direction, power, at = -1 if text[at + 1] == _MINUS else 1, 0, at + 2
                while _ZERO <= text[at] <= _ZERO + 9:
                    power, at = min(1000, 10 * power + text[at] - _ZERO), at + 1
                exponent += direction * power
            if 0 < digits <= 18 and text[at] <= _SPACE and abs(exponent) <= 60 and column < matrix.shape[1]:
                matrix[row, column] = sign * value * _POWERS[exponent + 60]
            else:
                odd[row] = True
                while text[at] > _SPACE:
                    at += 1
            column += 1
        odd[row] |= column != matrix.shape[1]
        at += 1
    return odd
