"""What mypy and pyright must see, with or without the data libraries. This is never run."""

import io
from typing import Literal, assert_type

import urlcodec as uc
from urlcodec import parse

texts: list[str] = []
optional: list[str | None] = []
data: list[bytes] = []

assert_type(uc.encode("a", safe="/"), str)
assert_type(uc.decode(bytearray()), bytes)
assert_type(uc.FORM.encode("a"), str)
assert_type(uc.FORM.decode(b"a", 0, 1), bytes)
assert_type(uc.FORM.encode(["a"], dst=io.StringIO()), int)
assert_type(uc.FORM.with_options(normalize=False), uc.URLEncoder)
assert_type(uc.URLEncoder.encoder().incremental_decoder().decode("a"), str)
assert_type(uc.FORM.incremental_encoder().encode(b"a", final=True), bytes)
assert_type(uc.FORM.encode_stream(io.BytesIO(), io.BytesIO()), int)

assert_type(uc.encode_many(texts), list[str])
assert_type(uc.encode_many(["a"], safe="/"), list[str])
assert_type(uc.decode_many(optional), list[str | None])
assert_type(uc.decode_many(texts, errors="null"), list[str | None])
assert_type(uc.decode_many(data), list[bytes])
assert_type(uc.FORM.encode_many(texts), list[str])
assert_type(uc.FORM.decode_many(data), list[bytes])

assert_type(uc.query_param("a", "b", plus=False), str | None)
assert_type(uc.query_param(b"a", "b"), bytes | None)
assert_type(uc.query_params("a", ["b"]), dict[str, str | None])
assert_type(uc.query_pairs("a"), list[tuple[str, str]])
assert_type(uc.query_pairs(b"a"), list[tuple[bytes, bytes]])
assert_type(uc.remove_params("a", "b*", keep=["c"]), str)
assert_type(uc.remove_params(b"a", "b", mask="x"), bytes)
assert_type(uc.sort_params("a", plus=False), str)
assert_type(uc.sort_params_many(texts), list[str])
assert_type(uc.query_param_many(texts, "b"), list[str | None])
assert_type(uc.query_params_many(optional, ["b"]), list[dict[str, str | None]])
assert_type(uc.query_pairs_many(texts), list[list[tuple[str, str]]])
assert_type(uc.remove_params_many(texts, "b", fragment=False), list[str])

assert_type(uc.set_threads(None), int)
assert_type(uc.kernel(), str)
assert_type(uc.available_kernels(), list[str])
assert_type(uc.DecodeError("a").row, int | None)
assert_type(parse.quote("a"), str)
assert_type(parse.parse_qsl("a"), list[tuple[str, str]])
assert_type(parse.urlsplit("a").path, str)
assert_type(parse.install(), None)


def fill(one: uc.FixedCharArrayWriter, other: uc.Encoder.FixedCharArrayWriter) -> Literal[True]:
    assert_type(one.position + other.position, int)
    return True


class Trimming(uc.URLEncoder):
    def _encode(self, src: str, /) -> str:
        return str(super()._encode(src.strip()))


assert_type(Trimming.encoder(), Trimming)
