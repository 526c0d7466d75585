#include "reply.h"

#include <stdio.h>
#include <stdlib.h>

static char buffer[1 << 16];
static size_t buffered;

static void flush(void) {
  fwrite(buffer, 1, buffered, stdout);
  buffered = 0;
}

static void put_char(char c) {
  if (buffered == sizeof buffer) flush();
  buffer[buffered++] = c;
}

static void put(const char *literal) {
  while (*literal) put_char(*literal++);
}

static void put_number(uint32_t number) {
  if (number >= 10) put_number(number / 10);
  put_char('0' + number % 10);
}

static void put_escaped(Text text) {
  for (uint32_t i = 0; i < text.length; i++) {
    unsigned char c = text.bytes[i];
    if (c >= ' ' && c != '"' && c != '\\') {
      put_char(c);
      continue;
    }
    put("\\u00");
    put_char("0123456789abcdef"[c >> 4]);
    put_char("0123456789abcdef"[c & 15]);
  }
}

static void put_string(const char *key, Text value) {
  put(key);
  put_char('"');
  put_escaped(value);
  put_char('"');
}

static void put_base64(Text text) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  for (uint32_t i = 0; i < text.length; i += 3) {
    uint32_t left = text.length - i, group = 0;
    for (uint32_t j = 0; j < 3; j++) group = group << 8 | (j < left ? (unsigned char)text.bytes[i + j] : 0);
    for (uint32_t j = 0; j < 4; j++) put_char(j <= left ? digits[group >> (18 - 6 * j) & 63] : '=');
  }
}

// Opens an object with the keys of a span, after a comma unless it is item 0 of its list.
static void open_span(uint32_t item, Span span) {
  put(item ? ",{\"start\":" : "{\"start\":");
  put_number(span.start);
  put(",\"end\":");
  put_number(span.end);
}

static void put_spans(const char *before, const Span *spans, uint32_t count) {
  put(before);
  for (uint32_t i = 0; i < count; i++) {
    open_span(i, spans[i]);
    put("}");
  }
}

static void finish(const char *closing) {
  put(closing);
  flush();
}

_Noreturn void fail(const char *message, Text detail) {
  put("{\"error\":\"");
  put(message);
  put_escaped(detail);
  finish("\"}");
  exit(0);
}

void reply_outline(const Tree *tree, Functions functions, Flow flow, Spans tests) {
  put("{\"outline\":{\"functions\":[");
  for (uint32_t i = 0; i < functions.count; i++) {
    const Function *function = &functions.items[i];
    open_span(i, function->span);
    put_string(",\"kind\":", text_of(function->kind));
    put_string(",\"name\":", function->name);
    put_string(",\"owner\":", function->owner);
    put_spans(",\"signature\":", &function->signature, 1);
    put_spans(",\"body\":", &function->body, 1);
    put("}");
  }
  put("],\"statements\":[");
  for (uint32_t i = 0; i < flow.statements.count; i++) {
    open_span(i, flow.statements.items[i].span);
    put_string(",\"kind\":", text_of(flow.statements.items[i].kind));
    put("}");
  }
  put_spans("],\"blocks\":[", flow.blocks.items, flow.blocks.count);
  put_spans("],\"comments\":[", tree->comments.items, tree->comments.count);
  put_spans("],\"docstrings\":[", flow.docstrings.items, flow.docstrings.count);
  put_spans("],\"tests\":[", tests.items, tests.count);
  put_spans("],\"errors\":[", tree->errors.items, tree->errors.count);
  finish("]}}");
}

void reply_scores(Scores scores) {
  put("{\"scores\":[");
  for (uint32_t i = 0; i < scores.count; i++) {
    char value[32];
    snprintf(value, sizeof value, "%.17g", scores.items[i].value);
    open_span(i, scores.items[i].span);
    put(",\"index\":");
    put_number(scores.items[i].index);
    put(",\"tokens\":");
    put_number(scores.items[i].tokens);
    put(",\"value\":");
    put(value);
    put("}");
  }
  finish("]}");
}

void reply_edits(Edits edits) {
  put("{\"edits\":[");
  for (uint32_t i = 0; i < edits.list.count; i++) {
    open_span(i, edits.list.items[i].span);
    put_string(",\"kind\":", text_of(edits.list.items[i].kind));
    put(",\"replacement\":\"");
    put_base64(edits.list.items[i].replacement);
    put("\"}");
  }
  finish(edits.truncated ? "],\"truncated\":true}" : "]}");
}
