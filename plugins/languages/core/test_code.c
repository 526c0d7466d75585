#include "test_code.h"

Spans find_tests(const Tree *tree) {
  Spans marked = {0};
  if (table.mark_tests) table.mark_tests(tree, &marked);
  SORT_BY_SPAN(marked);
  Spans tests = {0};
  for (uint32_t i = 0; i < marked.count; i++) {
    Span span = marked.items[i];
    if (span.start >= span.end) continue;
    Span *last = tests.count ? &tests.items[tests.count - 1] : NULL;
    if (!last || last->end <= span.start)
      PUSH(tests, span);
    else if (last->end < span.end)
      last->end = span.end;
  }
  return tests;
}

bool touches_tests(Spans tests, Span span) {
  uint32_t low = 0;
  uint32_t high = tests.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (tests.items[middle].end <= span.start)
      low = middle + 1;
    else
      high = middle;
  }
  return low < tests.count && tests.items[low].start < span.end;
}

bool names_hold(const Names *names, Text name) {
  for (uint32_t i = 0; i < names->count; i++)
    if (text_equal(names->items[i], name)) return true;
  return false;
}

Text last_word(const Tree *tree, const Node *name) {
  if (!name) return text_of("");
  while (name->last) name = name->last;
  return text_at(tree, name->span);
}
