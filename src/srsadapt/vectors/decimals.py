"""Reading millions of decimal numbers, many times faster than NumPy does.

Signs and lengths fall at random, so a branch on either would be mispredicted half the time. Decimals are therefore
read eight bytes at once, as one integer.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros

from srsadapt.compiling import compiled

_MOST_DIGITS = 18
_MOST_POWER = 60
_POWERS = 10.0 ** np.arange(-_MOST_POWER, _MOST_POWER + 1)
_WHOLE_POWERS = 10 ** np.arange(9, dtype=np.int64)
_SPACE, _LINE_END, _PLUS, _MINUS, _POINT, _ZERO, _NINE, _SMALL_E, _CAPITAL_E = b" \n+-.09eE"
_ZEROS, _TO_OVERFLOW, _HIGH_BITS = (np.uint64(byte * 0x0101010101010101) for byte in (_ZERO, 0x80 - 10, 0x80))


def parse_rows(rows: Sequence[bytes], matrix: np.ndarray) -> list[int]:
    """Fill a row of `matrix` from each line.

    The result lists the lines that are not a key and just so many plain numbers: those are left to a slower reader.
    """
    data = b"".join([*rows, b"\n" * 9])
    eight_at = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    irregular: list[int] = np.flatnonzero(_parse(np.frombuffer(data, np.uint8), eight_at, matrix)).tolist()
    return irregular


@njit(inline="always")
def _leading_digits(eight: np.uint64) -> tuple[Any, Any]:
    """How many of eight bytes are digits before any other, and the number that they spell."""
    digits = eight ^ _ZEROS
    count = np.int64(trailing_zeros(((digits + _TO_OVERFLOW) | digits) & _HIGH_BITS)) >> 3
    half_shift = np.uint64(32 - 4 * count)  # a shift by all 64 bits is undefined
    value = digits << half_shift << half_shift
    # Neighbouring digits are joined into twos, fours and an eight.
    value = (value * np.uint64(10) + (value >> np.uint64(8))) & np.uint64(0x00FF00FF00FF00FF)
    value = (value * np.uint64(100) + (value >> np.uint64(16))) & np.uint64(0x0000FFFF0000FFFF)
    value = (value * np.uint64(10_000) + (value >> np.uint64(32))) & np.uint64(0xFFFFFFFF)
    return count, np.int64(value)


@compiled(nogil=True)
def _parse(text: np.ndarray, eight_at: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    def byte(place: int) -> Any:
        return np.int64(text[np.uint64(place)])  # an unsigned index is not checked for being negative

    irregular = np.zeros(len(matrix), np.bool_)
    at = 0
    for row in range(len(matrix)):
        while byte(at) > _SPACE:  # the key
            at += 1
        column = 0
        while byte(at) != _LINE_END:
            at += 1
            if byte(at) <= _SPACE:
                continue
            is_negative = int(byte(at) == _MINUS)
            at += is_negative
            value = exponent = digits = 0
            while _ZERO <= byte(at) <= _NINE:
                value = 10 * value + byte(at) - _ZERO
                digits += 1
                at += 1
            is_plain, count = digits <= _MOST_DIGITS, 0
            if byte(at) == _POINT:
                at, count = at + 1, 8
            while count == 8:
                count, decimals = _leading_digits(eight_at[np.uint64(at)])
                at += count
                digits += count
                if digits <= _MOST_DIGITS:  # further decimals are beyond a float32, and would overflow
                    value = value * _WHOLE_POWERS[np.uint64(count)] + decimals
                    exponent -= count
            if byte(at) > _SPACE and byte(at) in (_SMALL_E, _CAPITAL_E) and byte(at + 1) in (_PLUS, _MINUS):
                direction = -1 if byte(at + 1) == _MINUS else 1
                power = 0
                at += 2
                while _ZERO <= byte(at) <= _NINE:
                    power = min(1000, 10 * power + byte(at) - _ZERO)
                    at += 1
                exponent += direction * power
            if is_plain and digits and byte(at) <= _SPACE and abs(exponent) <= _MOST_POWER and column < matrix.shape[1]:
                matrix[row, column] = value * (1 - 2 * is_negative) * _POWERS[np.uint64(exponent + _MOST_POWER)]
            else:
                irregular[row] = True
                while byte(at) > _SPACE:
                    at += 1
            column += 1
        if column != matrix.shape[1]:
            irregular[row] = True
        at += 1
    return irregular
