"""DecodeError, and how an error is given its place in a range, a stream or a column."""

from typing import Any


class DecodeError(ValueError):
    """Input that is not valid percent-encoding.

    `position` is the index of the first bad "%". `row` is set in a *_many call.
    """

    def __init__(self, reason: str, position: int = -1, row: int | None = None) -> None:
        super().__init__(reason)
        self.reason = reason
        self.position = position
        self.row = row

    def __str__(self) -> str:
        if self.position < 0:  # made from a whole message, as polars does in passing one on
            return self.reason
        row = "" if self.row is None else f"row {self.row}, "
        return (
            f"{row}position {self.position}: {self.reason}; "
            'pass errors="keep" to leave it as written'
        )


def stray_percent(position: int) -> DecodeError:
    # What follows the "%" is no escape, and may be part of a secret.
    return DecodeError("'%' is not followed by two hex digits", position)


def invalid_text(written: str, encoding: str, position: int) -> DecodeError:
    return DecodeError(f"{written!r} is not valid {encoding}", position)


def move(error: DecodeError | UnicodeEncodeError, distance: int) -> None:
    """Count the error's position from `distance` items earlier."""
    if isinstance(error, DecodeError):
        error.position += distance if error.position >= 0 else 0
    else:
        error.start += distance
        error.end += distance
        if distance:
            # The message would quote whichever character of the part now lies at `start`.
            found = error.object[error.start - distance : error.end - distance]
            error.reason += f" ({found[:1]!a})"
            error.object = ""
        error.args = (error.encoding, error.object, error.start, error.end, error.reason)


def position_of(error: DecodeError | UnicodeEncodeError) -> int:
    return error.position if isinstance(error, DecodeError) else error.start


def name_row(error: Any, row: int) -> None:
    error.row = row
    if isinstance(error, UnicodeEncodeError | UnicodeDecodeError):
        error.reason += f" in row {row}"
        error.args = (*error.args[:4], error.reason)
    elif not isinstance(error, DecodeError):
        error.add_note(f"in row {row}")
