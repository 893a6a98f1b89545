#include "urls.h"

#include "../syntax.h"

static const char PROTOCOL[] = " HTTP/";
enum { PROTOCOL_SIZE = sizeof PROTOCOL - 1 };

// Capitals and a space. A load balancer writes "-" for a method that it could not read.
static bool starts_with_method(const uint8_t *start, const uint8_t *end) {
    const uint8_t *at = start;
    while (at < end && (WITHIN(*at, 'A', 'Z') || *at == '-')) at++;
    return at > start && at < end && *at == ' ';
}

// The request, up to its last " HTTP/" and digit.
static Span without_protocol(const uint8_t *start, const uint8_t *end) {
    for (const uint8_t *digit = end; digit - start > PROTOCOL_SIZE;) {
        digit--;
        if (digit[-1] != '/' || !WITHIN(*digit, '0', '9')) continue;
        if (memcmp(digit - PROTOCOL_SIZE, PROTOCOL, PROTOCOL_SIZE) == 0)
            return span_between(start, digit - PROTOCOL_SIZE);
    }
    return span_between(start, end);
}

// The first quote from `start` on that no backslash escapes, or `end`.
static const uint8_t *find_closing_quote(const uint8_t *start, const uint8_t *end) {
    const uint8_t *quote = find_byte(start, end, '"');
    while (quote < end) {
        const uint8_t *run = quote;
        while (run > start && run[-1] == '\\') run--;
        if ((quote - run) % 2 == 0) break;
        quote = find_byte(quote + 1, end, '"');
    }
    return quote;
}

// What follows a log's "[time] " is its request, however garbled.
static bool opens_request(Span line, const uint8_t *quote) {
    const bool follows_time = quote - line.data >= 2 && quote[-2] == ']' && quote[-1] == ' ';
    return follows_time || starts_with_method(quote + 1, line.data + line.size);
}

Span find_main_url(Span line, bool *is_log) {
    const uint8_t *end = line.data + line.size;
    const uint8_t *quote = find_byte(line.data, end, '"');
    while (quote < end && !opens_request(line, quote)) quote = find_byte(quote + 1, end, '"');
    *is_log = quote < end && !has_byte(span_between(line.data, quote), '?');
    if (*is_log) return without_protocol(quote + 1, find_closing_quote(quote + 1, end));
    return starts_with_method(line.data, end) ? without_protocol(line.data, end) : line;
}

// A user agent may mention a URL, but has a space before that.
static bool is_url(const uint8_t *at, const uint8_t *end) {
    while (at < end && *at != ' ' && *at != '?' && *at != '#') at++;
    return at < end && *at != ' ';
}

bool find_later_urls(Span line, Span request_url, Buffer *spans) {
    const uint8_t *end = line.data + line.size;
    const uint8_t *closing = find_closing_quote(request_url.data + request_url.size, end);
    while (closing < end) {
        const uint8_t *opening = find_byte(closing + 1, end, '"');
        if (opening == end) break;
        closing = find_closing_quote(opening + 1, end);
        const Span quoted = span_between(opening + 1, closing);
        if (is_url(quoted.data, closing) && !buffer_append(spans, &quoted, sizeof quoted))
            return false;
    }
    return true;
}
