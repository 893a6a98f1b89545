"""The backend that runs on the compiled module."""

from array import array
from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache, wraps
from typing import TYPE_CHECKING

from .. import _native
from .._base.arrow import ArrowArray, ArrowColumn, ArrowStream, Column_co
from .._base.call import Call, PreparedCall
from .._base.charsets import charset_named
from .._base.errors import DecodeError, place_error, word_fault
from .._base.inputs import read_row
from .._base.lines import Block, Converted, LineJob
from .._base.options import UNRESERVED
from .._base.packing import pack, pack_recipe
from .._base.recipe import Recipe
from .._base.threads import threads_for
from .._base.transcoding import spell_name
from .._base.types import Function, Part, Result, Value
from .._base.writers import finish_write
from .kernels import kernel

if TYPE_CHECKING:
    from .pure.call import PureCall

_REMEMBERED_NAMES_MAX = 1024

_native.bind(
    kernel=kernel(),
    decode_error=DecodeError,
    word_fault=word_fault,
    place_error=place_error,
    read_row=read_row,
    finish_write=finish_write,
)

Codec = _native.Codec
adopt_methods: Callable[[type, type], None] = _native.adopt_methods
guarded = _native.guarded


def prepare(call: Call) -> PreparedCall:
    """Preparing takes far longer than converting a value, and some callers do both each time."""
    is_heavy = call.recipe.override or len(call.names) + len(call.keep) > _REMEMBERED_NAMES_MAX
    return _prepare(call) if is_heavy else _prepare_once(call)


def _prepare(call: Call) -> PreparedCall:
    recipe = call.recipe._replace(override=None) if call.recipe.override else call.recipe
    encoding = recipe.options.encoding
    return _native.prepare(
        recipe=pack_recipe(recipe, kernel()),
        is_override=call.recipe.override is not None,
        encoding=encoding,
        table=_table(recipe),
        names=call.names,
        spellings=tuple(
            pack([spell_name(name, encoding, is_text) for name in names])
            for is_text in (False, True)
            for names in (call.names, call.keep)
        ),
        slow_path=_SlowPath(call),
    )


_prepare_once = lru_cache(maxsize=256)(_prepare)


def _table(recipe: Recipe) -> bytes:
    charset = charset_named(recipe.options.encoding)
    if charset.route != "table":
        return b""
    from .._base.tables import decoding_table, encoding_table

    return (encoding_table if recipe.operation == "encode" else decoding_table)(charset)


class _SlowPath:
    """The fallback's way with what the core does not settle. Most programs never load it."""

    def __init__(self, call: Call) -> None:
        self._call = call

    @cached_property
    def _pure(self) -> "PureCall":
        from .pure.call import PureCall

        return PureCall(self._call)

    def convert_part(self, part: Part, value: Value, among_many: bool) -> Result:
        return self._pure.convert_part(part, value, among_many)

    def convert_cell(self, part: Part, cell: bytes, is_text: bool) -> Result:
        return self._pure.convert_cell(part, cell, is_text)


def with_shortcut(general: Function, make_call: Callable[..., Call]) -> Function:
    """The twin of a public function, which hands it any call that is not plain.

    `make_call` takes the function's arguments after the first.
    """

    @lru_cache(maxsize=256)
    def prepared(*names: object, **options: object) -> PreparedCall:
        return prepare(make_call(*names, **options))

    code = general.__code__
    parameters = [*code.co_varnames[: code.co_argcount]]
    if general.__kwdefaults__:
        parameters += ["*", *(f"{name}={it!r}" for name, it in general.__kwdefaults__.items())]
    doc = f"{general.__name__}($module, /, {', '.join(parameters)}, **options)\n--\n\n"
    return _native.bind_shortcut(general.__name__, doc + (general.__doc__ or ""), general, prepared)


def convert_arrow(call: Call, column: ArrowColumn[Column_co]) -> Column_co:
    source = column.export()
    labels = tuple(label.encode() for label in call.labels)
    job = _native.ColumnJob(call=prepare(call), labels=labels, source=source)
    # Threads that all wait for the GIL are slower than one.
    with threads_for(0 if call.recipe.leans_on_python else job.size()) as count:
        result = job.run(count)
    exporter = ArrowArray if isinstance(source, tuple) else ArrowStream
    return column.import_result(exporter(result))


def convert_lines(job: LineJob, block: Block) -> Converted:
    """A fault's position counts from the start of the block."""
    return Converted(
        *_native.convert_lines(
            block.data,
            call=prepare(job.call),
            other=job.other and prepare(job.other),
            is_text=job.is_text,
            fields=array("I", job.fields).tobytes(),
            delimiter=job.delimiter.encode(),
            is_whole=job.is_whole,
            starts_quoted=block.starts_quoted,
        )
    )


def urllib_functions(
    originals: Mapping[str, Callable[..., object]], copies: Mapping[str, Callable[..., object]]
) -> Mapping[str, Callable[..., object]]:
    """The functions of urlcodec.parse, given urllib's own, and copies for unusual calls."""
    _native.bind_urllib(copies, originals["quote"], originals["quote_plus"], UNRESERVED)
    functions = {}
    for name, original in originals.items():
        function = getattr(_native, name)
        if not function.__text_signature__:
            function = wraps(original)(_native.DropIn(function))
        function.__module__ = "urlcodec.parse"
        functions[name] = function
    return functions
