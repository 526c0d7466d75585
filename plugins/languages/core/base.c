#include "base.h"

#include <stdlib.h>
#include <string.h>

void *grow(void *items, uint32_t *capacity, size_t item_size) {
  *capacity = *capacity ? *capacity * 2 : 16;
  items = *capacity <= SIZE_MAX / item_size ? realloc(items, *capacity * item_size) : NULL;
  if (!items) abort();
  return items;
}

void *zeroed(size_t count, size_t item_size) {
  void *items = calloc(count ? count : 1, item_size);
  if (!items) abort();
  return items;
}

static int compare_spans(const void *left, const void *right) {
  const Span *a = left, *b = right;
  if (a->start != b->start) return a->start < b->start ? -1 : 1;
  return (a->end < b->end) - (a->end > b->end);
}

void sort_by_span(void *items, size_t count, size_t item_size) { qsort(items, count, item_size, compare_spans); }

Text text_of(const char *string) { return (Text){string, strlen(string)}; }

bool text_equal(Text a, Text b) { return a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0; }

bool text_is(Text text, const char *string) { return text_equal(text, text_of(string)); }

bool text_starts(Text text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

bool text_ends(Text text, const char *suffix) {
  size_t length = strlen(suffix);
  return text.length >= length && memcmp(text.bytes + text.length - length, suffix, length) == 0;
}

bool text_holds(Text text, const char *part) {
  for (uint32_t i = 0; i < text.length; i++)
    if (text.bytes[i] == part[0] && text_starts(text_from(text, i), part)) return true;
  return false;
}

Text next_line(Text *text) {
  const char *newline = memchr(text->bytes, '\n', text->length);
  Text line = {text->bytes, newline ? (uint32_t)(newline - text->bytes) : text->length};
  *text = text_from(*text, line.length + 1);
  return line;
}

Text without_indent(Text line) {
  while (line.length && is_space(line.bytes[0])) line = text_from(line, 1);
  return line;
}

Text next_word(const char **list, char separator) {
  while (**list == separator) ++*list;
  const char *start = *list;
  while (**list && **list != separator) ++*list;
  return (Text){start, *list - start};
}

bool text_among(Text text, const char *list) {
  for (Text word; (word = next_word(&list, ',')).length;)
    if (text_equal(text, word)) return true;
  return false;
}
