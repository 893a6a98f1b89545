"""Seeded, realistic inputs. Nothing repeats soon enough for a branch predictor to learn it."""

import json
import random
from functools import cache
from urllib.parse import quote, urlencode

# Letters as often as they occur, roughly.
ENGLISH = "eeeeeeettttttaaaaaoooooiiiiinnnnssssrrrrhhhllldddccuumfpgwybvk"
SCRIPTS = {
    "english": ENGLISH,
    "french": ENGLISH + "ééèàç",
    "russian": "".join(map(chr, range(0x430, 0x450))),
    "greek": "".join(map(chr, range(0x3B1, 0x3CA))),
    "arabic": "".join(map(chr, range(0x627, 0x63B))),
    "hindi": "".join(map(chr, range(0x915, 0x93A))),
    "chinese": "".join(map(chr, range(0x4E00, 0x5A00))),
    "emoji": "".join(map(chr, range(0x1F600, 0x1F650))),
}
UNSPACED = ("chinese", "emoji")
FIELD_NAMES = ["q", "page", "sort", "lang", "id", "next", "utm_source", "utm_campaign", "email"]


def word(rng, script="english"):
    return "".join(rng.choices(SCRIPTS[script], k=rng.randint(2, 9)))


def phrase(rng):
    script = rng.choice(["english"] * 3 + list(SCRIPTS))
    return " ".join(word(rng, script) for _ in range(rng.randint(1, 4)))


def url(rng):
    path = "/".join(word(rng) for _ in range(rng.randint(1, 5)))
    return f"https://www.{word(rng)}.example/{path}{rng.choice(['', '/', '.html'])}"


def field(rng):
    return rng.choice([word, word, phrase, url, lambda rng: str(rng.randrange(10**6))])(rng)


def pairs(rng, count=None):
    return [(rng.choice(FIELD_NAMES), field(rng)) for _ in range(count or rng.randint(1, 8))]


def query(rng, count=None):
    return urlencode(pairs(rng, count))


def link(rng):
    return f"{url(rng)}?{query(rng)}"


def log_line(rng):
    size = rng.randrange(10**5)
    request = f"GET /?{query(rng)} HTTP/1.1"
    return f'192.0.2.{size % 255} - - [01/Jan/2027:00:00:00 +0000] "{request}" 200 {size}'


def json_line(rng):
    record = {"ts": "2027-01-01T00:00:00Z", "method": "GET", "uri": f"/?{query(rng)}"}
    return json.dumps(record | {"status": 200, "size": rng.randrange(10**5)})


@cache
def many(make, count=10_000):
    rng = random.Random(make.__name__)
    return [make(rng) for _ in range(count)]


def rows(values, count):
    return random.Random(count).choices(values, k=count)


@cache
def text(script, length):
    rng = random.Random(script)
    gaps = ["", "", "。", "、"] if script in UNSPACED else [" "] * 12 + [", ", ". ", ".\n", "-"]
    words = [word(rng, script) + rng.choice(gaps) for _ in range(20_000)]
    return "".join(rng.choices(words, k=length // 4 + 1))[:length]


def encoded(values):
    return [quote(value, safe="!*'()") for value in values]
