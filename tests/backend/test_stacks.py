"""No large frame is live while Python code runs."""

import os

import pytest

pytestmark = pytest.mark.skipif(
    "asan" in os.environ.get("LD_PRELOAD", ""), reason="the sanitizer enlarges every frame"
)


@pytest.mark.parametrize(
    "call",
    [
        "parse.urlencode({'next': Again()})",
        "parse.quote('é\\udc80' * 9000, errors='again')",
        "parse.unquote('é%FF', errors='again')",
        "parse.parse_qsl('a=%FF', errors='again')",
        "uc.decode('%FF', errors='again')",
        "uc.query_params('?a=%FF', ['a'], errors='again')",
        "uc.decode_many(['%FF'], errors='again')",
        "uc.COMPONENT.encode('a b', dst=Again())",
    ],
)
def test_endless_recursion_is_an_error(python, call):
    code = f"""
        import codecs, threading, urlcodec as uc
        from urlcodec import parse

        def again(*_):
            return {call}

        class Again:
            __str__ = write = again

        def run():
            try:
                again()
            except RecursionError:
                print("RecursionError")

        codecs.register_error("again", again)
        threading.stack_size(2 << 20)
        threading.Thread(target=run).start()
    """
    assert python(code) == "RecursionError\n"


def test_the_smallest_thread_stack(python):
    code = """
        import threading, urlcodec as uc
        from urlcodec import parse

        def run():
            for text in ("é😀" * 150, "é" * 3000):
                quoted = uc.encode(text)
                same = uc.decode(quoted) == uc.query_param("?a=" + quoted, "a") == text
                same &= parse.parse_qsl(parse.urlencode({"a": text})) == [("a", text)]
                print(same, len(parse.quote("é" * 3000, encoding="latin-1")))

        run()
        try:
            threading.stack_size(32 << 10)
        except ValueError:  # some versions and platforms ask for more
            threading.stack_size(256 << 10)
        threading.Thread(target=run).start()
    """
    assert python(code) == "True 9000\n" * 4
