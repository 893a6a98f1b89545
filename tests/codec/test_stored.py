"""Pickles as releases 0.1.0 and 0.2.0 wrote them."""

import pickle

import pytest

ENCODERS = [
    b"ccopy_reg\n__newobj__\np0\n(curlcodec\nURLEncoder\np1\ntp2\nRp3\n((dp4\nVsafe\np5\nV/\np6\ns"
    b"Vunsafe\np7\nV~\np8\nsVplus\np9\nI01\nsVkeep_escapes\np10\nI00\nsVprotect\np11\nV&\np12\ns"
    b"Vencoding\np13\nVshift_jis\np14\nsVerrors\np15\nVkeep\np16\ns(dp17\ntp18\nb.",
    b"\x80\x05\x95\x8c\x00\x00\x00\x00\x00\x00\x00\x8c\x08urlcodec\x94\x8c\nURLEncoder\x94\x93\x94)"
    b"\x81\x94}\x94(\x8c\x04safe\x94\x8c\x01/\x94\x8c\x06unsafe\x94\x8c\x01~\x94\x8c\x04plus\x94"
    b"\x88\x8c\x0ckeep_escapes\x94\x89\x8c\x07protect\x94\x8c\x01&\x94\x8c\x08encoding\x94"
    b"\x8c\tshift_jis\x94\x8c\x06errors\x94\x8c\x04keep\x94u}\x94\x86\x94b.",
]
NORMALIZING = (
    b"ccopy_reg\n__newobj__\np0\n(curlcodec\nURLEncoder\np1\ntp2\nRp3\n((dp4\nVsafe"
    b"\np5\nV/\np6\nsVunsafe\np7\nV\np8\nsVplus\np9\nI00\nsVkeep_escapes\np10\nI00\nsVpr"
    b"otect\np11\ng8\nsVencoding\np12\nVutf-8\np13\nsVerrors\np14\nVstrict\np15\nsVno"
    b"rmalize\np16\nI01\ns(dp17\ntp18\nb."
)
ERRORS = [
    b"curlcodec\nDecodeError\np0\n(V'%FF' is not valid utf-8\np1\ntp2\nRp3\n(dp4\nVreason\np5\ng1\n"
    b"sVposition\np6\nI1\nsVrow\np7\nI1\nsb.",
    b"\x80\x05\x95`\x00\x00\x00\x00\x00\x00\x00\x8c\x08urlcodec\x94\x8c\x0bDecodeError\x94\x93\x94"
    b"\x8c\x18'%FF' is not valid utf-8\x94\x85\x94R\x94}\x94(\x8c\x06reason\x94h\x03"
    b"\x8c\x08position\x94K\x01\x8c\x03row\x94K\x01ub.",
]


@pytest.mark.parametrize("stored", ENCODERS, ids=["protocol 0", "protocol 5"])
def test_encoders(uc, stored):
    encoder = pickle.loads(stored)
    options = {"safe": "/", "unsafe": "~", "plus": True, "protect": "&"}
    assert encoder == uc.URLEncoder(**options, encoding="shift_jis", errors="keep")
    assert (encoder.encode("ホ /~"), encoder.decode("%83z%26%")) == ("%83z+/%7E", "ホ%26%")
    assert pickle.dumps(encoder, 0) == ENCODERS[0]


@pytest.mark.parametrize("stored", ERRORS, ids=["protocol 0", "protocol 5"])
def test_errors(uc, stored):
    error = pickle.loads(stored)
    assert (type(error), error.row, error.position) == (uc.DecodeError, 1, 1)
    assert str(error).startswith("row 1, position 1: '%FF' is not valid utf-8;")


def test_version_2(uc):
    encoder = pickle.loads(NORMALIZING)
    assert encoder == uc.URLEncoder(normalize=True, safe="/")
    assert encoder.encode("/%7e") == "/~"
    assert pickle.dumps(encoder, 0) == NORMALIZING
