// Edits inside a literal: a number's size, and a string's case or last character.
#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "places.h"

static void offer_scaled(Editor *editor, const Node *node, long long value) {
  char written[24];
  snprintf(written, sizeof written, "%lld", value);
  OFFER(editor, "scale_constant", node->span, text_of(written));
}

static void scale_number(Editor *editor, const Node *node) {
  enum { MAX_DIGITS = 17, LARGEST_EXPONENT = 18 }; // ten to the 18th is the most that 64 bits hold
  Text text = source_of(editor, node);
  if (text.length > MAX_DIGITS || text.bytes[0] == '0') return;
  long long value = 0;
  for (uint32_t i = 0; i < text.length; i++) {
    if (!isdigit((unsigned char)text.bytes[i])) return;
    value = value * 10 + (text.bytes[i] - '0');
  }
  if (value == 1) return;
  offer_scaled(editor, node, value + 2);
  if (value > 2) offer_scaled(editor, node, value - 2);
  offer_scaled(editor, node, value * 2);
  if (value >= 10) offer_scaled(editor, node, value * 10);
  if (value >= 100 && value % 10 == 0) offer_scaled(editor, node, value / 10);
  if (value > 2 && spelt(editor->tree, node->previous, "**")) offer_scaled(editor, node, LARGEST_EXPONENT);
}

static void offer_recased(Editor *editor, Span content, int (*first)(int), int (*rest)(int)) {
  Text old = text_at(editor->tree, content);
  char *bytes = zeroed(old.length, 1);
  for (uint32_t i = 0; i < old.length; i++) bytes[i] = (i ? rest : first)((unsigned char)old.bytes[i]);
  OFFER(editor, "change_string", content, (Text){bytes, old.length});
}

// Only a short string with plain quotes and no escapes is edited: the others are mostly messages and patterns.
static void change_string(Editor *editor, const Node *node) {
  enum { SHORT_STRING = 16 };
  Text text = source_of(editor, node);
  if (text.length < 3 || text.length > SHORT_STRING + 2 || !strchr("'\"", text.bytes[0])) return;
  if (text.bytes[1] == text.bytes[0] || memchr(text.bytes, '\\', text.length)) return;
  Span content = {node->span.start + 1, node->span.end - 1};
  offer_recased(editor, content, toupper, tolower);
  offer_recased(editor, content, tolower, tolower);
  offer_recased(editor, content, toupper, toupper);
  if (text.length > 3 && isascii(text.bytes[text.length - 2]))
    OFFER(editor, "change_string", content, text_at(editor->tree, (Span){content.start, content.end - 1}));
}

void edit_literals(Editor *editor, const Node *node) {
  if (!span_holds(editor->within, node->span) || is(node, NOT_VALUE)) return;
  if (is(node, STRING)) change_string(editor, node);
  if (!is(node, NUMBER) || !is_value(editor, node)) return;
  scale_number(editor, node);
  if (node->span.end - node->span.start == 1 && level_of(editor, node->parent) == COMPARISON)
    OFFER(editor, "change_string", node->span, text_of("'"), source_of(editor, node), text_of("'"));
}
