// Reads the request. Its first line is JSON from the host, whose keys and words need no escapes and whose numbers
// are whole. Keys that are not known are passed over, so that the contract can grow.
#include "request.h"

#include <stdio.h>

static const char *cursor;

static _Noreturn void malformed(void) { fail("the request is malformed", text_of("")); }

static bool take(char c) {
  while (is_space(*cursor)) cursor++;
  if (*cursor != c) return false;
  cursor++;
  return true;
}

static Text read_string(void) {
  if (!take('"')) malformed();
  const char *start = cursor;
  for (; *cursor != '"'; cursor++) {
    if (*cursor == '\\') cursor++;
    if (!*cursor) malformed();
  }
  return (Text){start, cursor++ - start};
}

static uint32_t read_number(void) {
  uint32_t number = 0;
  while (is_space(*cursor)) cursor++;
  for (; *cursor >= '0' && *cursor <= '9'; cursor++) number = number * 10 + (*cursor - '0');
  return number;
}

static void skip_value(void) {
  for (uint32_t depth = 0;;) {
    char c = *cursor;
    if (!c) malformed();
    if (!depth && (c == ',' || c == '}' || c == ']')) return;
    if (c == '"') {
      read_string();
      continue;
    }
    depth += (c == '{' || c == '[') - (c == '}' || c == ']');
    cursor++;
  }
}

// Moves to the next value of an object and gives its key, or gives false at the object's end.
static bool next_key(Text *key) {
  if (!take('{')) take(',');
  if (take('}')) return false;
  *key = read_string();
  if (!take(':')) malformed();
  return true;
}

static Span read_span(void) {
  Span span = {0};
  for (Text key; next_key(&key);) {
    if (text_is(key, "start")) span.start = read_number();
    else if (text_is(key, "end")) span.end = read_number();
    else skip_value();
  }
  return span;
}

static void read_spans(Spans *spans) {
  if (!take('[')) {
    skip_value();
    return;
  }
  for (; !take(']'); take(',')) PUSH(*spans, read_span());
}

static void read_outline(Request *request) {
  for (Text key; next_key(&key);) {
    if (text_is(key, "functions")) read_spans(&request->functions);
    else if (text_is(key, "statements")) read_spans(&request->statements);
    else if (text_is(key, "blocks")) read_spans(&request->blocks);
    else if (text_is(key, "comments")) read_spans(&request->comments);
    else if (text_is(key, "docstrings")) read_spans(&request->docstrings);
    else skip_value();
  }
}

static void *read_exactly(size_t count, size_t size) {
  void *items = zeroed(count, size);
  if (fread(items, size, count, stdin) != count) malformed();
  return items;
}

Request read_request(void) {
  static char buffer[1 << 16];
  setvbuf(stdin, buffer, _IOFBF, sizeof buffer);
  char *line = NULL;
  size_t capacity = 0;
  if (getline(&line, &capacity, stdin) < 0) malformed();
  cursor = line;

  Request request = {0};
  for (Text key; next_key(&key);) {
    if (text_is(key, "contract")) request.contract = read_number();
    else if (text_is(key, "op")) request.op = read_string();
    else if (text_is(key, "text_bytes")) request.text.length = read_number();
    else if (text_is(key, "token_count")) request.token_count = read_number();
    else if (text_is(key, "unit")) request.unit = read_string();
    else if (text_is(key, "reduction")) request.reduction = read_string();
    else if (text_is(key, "outline")) read_outline(&request);
    else if (text_is(key, "span")) request.span = read_span();
    else if (text_is(key, "limit")) request.limit = read_number();
    else skip_value();
  }
  if (request.contract != CONTRACT) fail("the request is for another version of the contract", text_of(""));
  request.text.bytes = read_exactly(request.text.length, 1);
  request.tokens = read_exactly(request.token_count, sizeof(Token));
  return request;
}
