"""Where the fields of a URL are: as in csrc/core/kernels/generic/fields.h."""

import re
from typing import NamedTuple

from ..._base.options import Options

is_bare = re.compile("[^=/:?#]*+=").match
_FRAGMENT_OPENER = re.compile("[=?]")


class Section(NamedTuple):
    """A query, or the part of a fragment that has fields."""

    opener: int  # where its "?" or "#" is, or `start` if it has none
    start: int
    end: int


def sections_of(url: str, options: Options) -> list[Section]:
    if options.bare_query or is_bare(url):
        return [Section(0, int(url.startswith("?")), len(url))]
    query_end = url.find("#") if "#" in url else len(url)
    mark = url.find("?", 0, query_end)
    sections = [Section(mark, mark + 1, query_end)] if mark >= 0 else []
    if options.fragment and (first := _FRAGMENT_OPENER.search(url, query_end)):
        opener = first.start() if first[0] == "?" else query_end
        sections.append(Section(opener, opener + 1, len(url)))
    return sections
