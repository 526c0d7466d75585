// Spans, text and growing arrays. A module answers one request and exits, so little is ever freed.
#ifndef BUGMAP_BASE_H
#define BUGMAP_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The bytes from start up to, not including, end.
typedef struct {
  uint32_t start, end;
} Span;

// Bytes that need not end in a NUL or be valid UTF-8.
typedef struct {
  const char *bytes;
  uint32_t length;
} Text;

#define ARRAY(Item)          \
  struct {                   \
    Item *items;             \
    uint32_t count, capacity; \
  }

// PUSH may move the items: take no pointer to one across it.
#define PUSH(array, ...)                                                                          \
  do {                                                                                            \
    if ((array).count == (array).capacity)                                                        \
      (array).items = grow((array).items, &(array).capacity, sizeof *(array).items);              \
    (array).items[(array).count] = (__VA_ARGS__);                                                 \
    (array).count++;                                                                              \
  } while (0)

typedef ARRAY(Span) Spans;
typedef ARRAY(Text) Names;

void *grow(void *items, uint32_t *capacity, size_t item_size);
void *zeroed(size_t count, size_t item_size);

// Orders structs that begin with a Span by their start, the outer first.
#define SORT_BY_SPAN(array) sort_by_span((array).items, (array).count, sizeof *(array).items)
void sort_by_span(void *items, size_t count, size_t item_size);

// Answers the request with an error and exits.
_Noreturn void fail(const char *message, Text detail);

Text text_of(const char *string);
bool text_equal(Text a, Text b);
bool text_is(Text text, const char *string);

bool text_starts(Text text, const char *prefix);
bool text_ends(Text text, const char *suffix);
bool text_holds(Text text, const char *part);
// Takes the next line off text, and gives it without its newline.
Text next_line(Text *text);
Text without_indent(Text line);

// Takes the next word off a list whose words are parted by separator. It is empty at the list's end.
Text next_word(const char **list, char separator);
// Reports whether text is one of the words of a list parted by commas.
bool text_among(Text text, const char *list);

static inline bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline Text text_from(Text text, uint32_t start) {
  return start < text.length ? (Text){text.bytes + start, text.length - start} : (Text){text.bytes + text.length, 0};
}
static inline bool span_holds(Span outer, Span inner) { return outer.start <= inner.start && inner.end <= outer.end; }

#endif
