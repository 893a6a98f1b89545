"""A block of lines for the command: the twin of csrc/core/lines/.

It works on text. Where the job is on bytes, each character stands for one.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from ..._base.errors import FAULTS, AmbiguousLine, place_error
from ..._base.inputs import RAW_BYTE, as_characters
from ..._base.lines import Block, Converted, LineJob, escaping
from ..._base.types import Result
from .call import PureCall
from .words import Words

_JSON_MARK = re.compile(r"\\\\?(?:u00(2[36Ff]|3[BbDdFf])|(/))|(\\\\)")

# Where a part of a line starts and ends, the call for it, and whether it must not be left empty.
Target = tuple[int, int, PureCall, bool]


def convert_lines(job: LineJob, block: Block) -> Converted:
    text = job.as_text(block.data)
    editor = _Editor(job, block.starts_quoted)
    output = []
    done = 0
    for line in [text] if job.is_whole else re.findall("[^\n]*\n|[^\n]+", text):
        try:
            output.append(editor.convert(line))
        except (*FAULTS, AmbiguousLine) as error:
            place_error(error, done)
            raise
        done += len(line)
    data = job.as_bytes("".join(output))
    return Converted(data, text.count("\n"), editor.has_matched, bool(RAW_BYTE.search(text)))


class _Editor:
    def __init__(self, job: LineJob, starts_quoted: bool) -> None:
        self._job = job
        self._recipe = job.call.recipe
        self._call = PureCall(job.call)
        self._other = PureCall(job.other) if job.other else None
        self._is_quoted = starts_quoted
        self.has_matched = False

    def convert(self, line: str) -> str:
        job = self._job
        content = line if job.is_whole else line.removesuffix("\r\n" if "\r\n" in line else "\n")
        targets = list(self._targets(content))
        self._is_quoted = False
        if self._recipe.operation != "params":
            return self._edited(line, targets)
        values = [
            value
            for start, end, call, _ in targets
            for value in self._run(call, _JSON_MARK.sub(_as_mark, line[start:end]), start).values()
        ]
        self.has_matched |= any(value is not None for value in values)
        separator = "" if job.is_whole and len(values) == 1 else "\t"
        printed = "\t".join(escaping(separator, as_characters(value)) for value in values)
        printed += line[len(content) :]
        return printed if printed or job.is_whole else "\n"  # or a last line would vanish

    def _edited(self, line: str, targets: list[Target]) -> str:
        pieces = []
        done = 0
        for start, end, call, is_word in targets:
            text = line[start:end]
            result = as_characters(self._run(call, text, start))
            self.has_matched |= self._job.is_query and result != text
            if is_word and not result:
                result = "".join(text.partition("=")[:2])
            pieces += [
                line[done:start],
                escaping(self._job.delimiter if self._job.fields else "", result),
            ]
            done = end
        return "".join(pieces) + line[done:]

    def _run(self, call: PureCall, text: str, offset: int) -> Result:
        value = text if self._job.is_text else text.encode("latin-1")
        try:
            return call.convert(value, among_many=True)
        except FAULTS as error:
            place_error(error, offset)
            raise

    def _targets(self, line: str) -> Iterator[Target]:
        job = self._job
        if job.fields:
            yield from self._fields(line)
        elif job.is_whole or not job.is_query:
            yield from self._value(line, 0, len(line))
        elif not self._recipe.options.bare_query:
            yield from self._words(line)
        elif "\t" in line:
            raise AmbiguousLine(line.index("\t"))
        else:
            yield from self._value(line, 0, len(line))

    def _value(self, line: str, start: int, end: int) -> Iterator[Target]:
        """For a field, or whatever else is exactly one value."""
        if self._job.is_query:
            is_quoted = end - start >= 2 and line[start] == line[end - 1] and line[start] in "\"'"
            yield start + is_quoted, end - is_quoted, self._call, False
        elif self._other and (self._is_quoted or '"' in line[:end]):
            quote = start if self._is_quoted else max(line.index('"'), start)
            yield start, quote, self._call, False
            yield quote, end, self._other, False
        else:
            yield start, end, self._call, False

    def _fields(self, line: str) -> Iterator[Target]:
        numbers = self._job.fields
        fields = line.split(self._job.delimiter, numbers[-1] + 1)[: numbers[-1] + 1]
        start = 0
        for number, field in enumerate(fields):
            if number in numbers:
                yield from self._value(line, start, start + len(field))
            start += len(field) + 1
        if self._recipe.operation == "params":  # a missing one still has its place among the values
            yield from ((0, 0, self._call, False) for number in numbers if number >= len(fields))

    def _words(self, line: str) -> Iterator[Target]:
        if self._recipe.operation == "params":
            start, end = Words(line).main_url(self._recipe.options.fragment) or (0, 0)
            yield self._url(line, start, end)
            return
        other = self._other

        def goes(name: str) -> bool:
            return bool(other and other.queries.judge(self._job.is_text, name, 0, False) == "goes")

        for start, end, is_bare in Words(line, goes if other else None):
            yield (start, end, other, True) if other and is_bare else self._url(line, start, end)

    def _url(self, line: str, start: int, end: int) -> Target:
        """Nobody can tell "/?q=two words" from "/?q=1 200"."""
        has_more = line.startswith(" ", end) and line[end:].strip(" ")
        if start == 0 < end and has_more and self._ends_in_wanted_value(line[: end + 1]):
            raise AmbiguousLine(end)
        return start, end, self._call, False

    def _ends_in_wanted_value(self, url: str) -> bool:
        if self._recipe.operation == "remove":
            return not as_characters(self._run(self._call, url, 0)).endswith(" ")
        with suppress(*FAULTS):  # which the value itself then meets again
            return bool(self._run(self._call, url, 0) != self._run(self._call, url + "x", 0))
        return False


def _as_mark(found: re.Match[str]) -> str:
    return chr(int(found[1], 16)) if found[1] else found[2] or found[3]
