// Where the URLs of a line are. docs/command.md gives the rules.
#ifndef URLCODEC_URLS_H
#define URLCODEC_URLS_H

#include "../buffer.h"

// Gives the line's one URL, or that of its request, and says whether it is a line of an access log.
Span find_main_url(Span line, bool *is_log);

// Appends a Span for each quoted URL of a log's line that comes after the request's.
bool find_later_urls(Span line, Span request_url, Buffer *spans);

#endif
