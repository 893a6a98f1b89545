"""The encoders that standards and other platforms define."""

from .urlencoder import URLEncoder

_URI_DELIMITERS = ";/?:@&=+$,#"

COMPONENT = URLEncoder.encoder()
RFC3986 = URLEncoder(unsafe="!*'()")
FORM = URLEncoder(unsafe="!~'()", plus=True)
PATH = URLEncoder(safe="/:@$&+,;=", protect="/")
URI = URLEncoder(safe=_URI_DELIMITERS, protect=_URI_DELIMITERS)
