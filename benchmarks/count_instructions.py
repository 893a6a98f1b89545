"""Instructions for each byte of input on AArch64. `.ci/aarch64 --count` runs this in qemu."""

import os

import inputs

import urlcodec


def instructions_so_far():
    """count_instructions.c answers each getppid() on its pipe."""
    os.getppid()
    return int(os.read(int(os.environ["COUNT_PIPE"]), 32))


def report(name, function, given, *arguments):
    function(given, *arguments)  # the first call builds its plan
    before = instructions_so_far()
    function(given, *arguments)
    count = instructions_so_far() - before
    print(f"{urlcodec.kernel()}, {name}: {count / len(''.join(given).encode()):.1f}")


for script in ("english", "russian", "chinese"):
    text = inputs.text(script, 100_000)
    report(f"encode {script}", urlcodec.encode, text)
    report(f"decode {script}", urlcodec.decode, urlcodec.encode(text))

links = inputs.many(inputs.link, 2000)
report("one parameter", urlcodec.query_params_many, links, ["q"])
report("removal", urlcodec.remove_params_many, links, "utm_*")
