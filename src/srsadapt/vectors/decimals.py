"""Reading millions of decimal numbers, several times faster than NumPy does."""

import numpy as np

from srsadapt.compiling import compiled

_MOST_DIGITS = 18
_MOST_POWER = 60
_POWERS = 10.0 ** np.arange(-_MOST_POWER, _MOST_POWER + 1)
_SPACE, _LINE_END, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _SMALL_E, _CAPITAL_E = b" \n+-.09eE"


@compiled(nogil=True)
def parse_rows(text: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    """Fill a row of `matrix` from each line, every one of which ends with a line feed.

    The result marks the lines that are not a key and just so many plain numbers: those are left to a slower reader.
    """
    irregular = np.zeros(len(matrix), np.bool_)
    at = 0
    for row in range(len(matrix)):
        while text[at] > _SPACE:  # the key
            at += 1
        column = 0
        while text[at] != _LINE_END:
            if text[at] <= _SPACE:
                at += 1
                continue
            sign = 1.0
            if text[at] == _MINUS:
                sign = -1.0
                at += 1
            value = exponent = digits = 0
            while _ZERO <= text[at] <= _NINE:
                value = 10 * value + text[at] - _ZERO
                digits += 1
                at += 1
            if text[at] == _POINT:
                at += 1
            while _ZERO <= text[at] <= _NINE:
                if digits < _MOST_DIGITS:  # further decimals are beyond a float32, and would overflow
                    value = 10 * value + text[at] - _ZERO
                    digits += 1
                    exponent -= 1
                at += 1
            if text[at] in (_SMALL_E, _CAPITAL_E) and text[at + 1] in (_PLUS, _MINUS):
                direction = -1 if text[at + 1] == _MINUS else 1
                power = 0
                at += 2
                while _ZERO <= text[at] <= _NINE:
                    power = min(1000, 10 * power + text[at] - _ZERO)
                    at += 1
                exponent += direction * power
            is_plain = 0 < digits <= _MOST_DIGITS and text[at] <= _SPACE and abs(exponent) <= _MOST_POWER
            if is_plain and column < matrix.shape[1]:
                matrix[row, column] = sign * value * _POWERS[exponent + _MOST_POWER]
            else:
                irregular[row] = True
                while text[at] > _SPACE:
                    at += 1
            column += 1
        if column != matrix.shape[1]:
            irregular[row] = True
        at += 1
    return irregular
