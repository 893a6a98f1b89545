"""DecodeError, the wording of faults, and how an error is given its place."""

WAY_OUT = 'pass errors="keep" to leave it as written'

# By the names that csrc/core/fault.h gives. A stray "%" is not quoted, as what follows it is no
# escape, and may be part of a secret.
REASONS = {
    "stray percent": "'%' is not followed by two hex digits",
    "invalid text": "'{written}' is not valid {encoding}",
    "too large": "the value is too large: a view holds under 2 GiB, and a URL under 4 GiB",
    "malformed": "the Arrow array is malformed here or in the rows that follow",
}


class DecodeError(ValueError):
    """Input that is not valid percent-encoding.

    `position` is the index of the first bad "%". `row` is set in a *_many call.
    """

    _batch_note = ""

    def __init__(self, reason: str, position: int = -1, row: int | None = None) -> None:
        self.reason = reason
        self.position = position
        self.row = row
        self.args = (reason,)

    def __str__(self) -> str:
        if self.position < 0:  # made from a whole message, as polars does in passing one on
            return self.reason
        return decode_message(self.reason, self.position, self.row) + self._batch_note


class AmbiguousLine(ValueError):
    """A line of the command's input that can be read in two ways, from `start` on."""

    def __init__(self, start: int) -> None:
        self.start = start


# The errors that a value is to blame for.
FAULTS = (DecodeError, UnicodeError)


def decode_message(reason: str, position: object, row: object) -> str:
    place = f"position {position}" if row is None else f"row {row}, position {position}"
    return f"{place}: {reason}; {WAY_OUT}"


def batch_note(function: str) -> str:
    return f" (in {function}; the row is counted within a batch)"


def word_fault(
    kind: str, written: str, encoding: str, position: int, row: int | None = None
) -> ValueError:
    if kind == "ambiguous":
        return AmbiguousLine(position)
    reason = REASONS[kind].format(written=written, encoding=encoding)
    if kind in ("stray percent", "invalid text"):
        return DecodeError(reason, position, row)
    return ValueError(reason if row is None else f"row {row}: {reason}")


def position_of(error: ValueError) -> int:
    return error.position if isinstance(error, DecodeError) else getattr(error, "start", 0)


def place_error(error: ValueError, offset: int = 0, row: int | None = None) -> None:
    """Count the error's position from `offset` items earlier, and name its row.

    A Unicode error also loses its copy of the input, which may hold secrets.
    """
    if isinstance(error, DecodeError):
        error.position += offset if error.position >= 0 else 0
    elif isinstance(error, AmbiguousLine):
        error.start += offset
    elif isinstance(error, UnicodeEncodeError | UnicodeDecodeError):
        if error.object:
            error.reason += f" ({error.object[error.start : error.start + 1]!a})"
            error.object = error.object[:0]
        error.start += offset
        error.end += offset
        _set_reason(error, error.reason)
    if row is not None:
        name_row(error, row)


def row_of(error: Exception) -> int:
    row: int | None = getattr(error, "row", None)
    return row or 0


def name_row(error: Exception, row: int) -> None:
    """Name the row, in place of any that was named before."""
    before = getattr(error, "row", None)
    error.row = row  # type: ignore[attr-defined]
    if isinstance(error, UnicodeEncodeError | UnicodeDecodeError):
        _set_reason(error, error.reason.removesuffix(f" in row {before}") + f" in row {row}")
    elif not isinstance(error, DecodeError):
        message = str(error).removeprefix(f"row {before}: ")
        error.args = (f"row {row}: {message}",)


def note_batch(error: ValueError, function: str) -> None:
    """Say that an engine gave `function` the column in batches."""
    if isinstance(error, DecodeError):
        error._batch_note = batch_note(function)
    elif isinstance(error, UnicodeEncodeError | UnicodeDecodeError):
        _set_reason(error, error.reason + batch_note(function))


def _set_reason(error: UnicodeEncodeError | UnicodeDecodeError, reason: str) -> None:
    error.reason = reason
    error.args = (error.encoding, error.object, error.start, error.end, reason)
