// Edits that put one value for another: variables, members and constants.
#include <stdio.h>
#include <string.h>

#include "edits.h"

// How many of a function's other literals a literal is swapped for, on each side of it.
enum { NEARBY_LITERALS = 2 };

static bool follows_dot(const Editor *editor, const Node *node) {
  return node->previous && !node->previous->named && spelt(editor->tree, node->previous, ".,?.,->,::");
}

static void swap_variable(Editor *editor, const Node *node) {
  if (has_any(node, ROLE(NOT_VALUE) | ROLE(CALLEE)) || follows_dot(editor, node)) return;
  if (is(node->parent, NOT_VALUE) && !node->previous && !node->next) return;
  if (spelt(editor->tree, node->next, "::,!") || (is(node, NAME) && has_any(node->parent, COMPOUND))) return;
  bool declaring = declares(editor->scopes, node);
  if (declaring && !is(node, REASSIGNS)) return;
  // An unknown name before a dot is most often a module or a class.
  if ((declaring || is(node, RECEIVER)) && !in_scope(editor->scopes, node)) return;
  Names names = other_variables(editor->scopes, node);
  for (uint32_t i = 0; i < names.count; i++) OFFER(editor, "swap_variable", node->span, names.items[i]);
}

// Offers the other members that the function takes from an object spelt the same.
static void swap_member(Editor *editor, const Node *node) {
  const Node *function = outermost_function(editor->scopes, node), *object = child_with(node, RECEIVER);
  if (!function || !object) return;
  for (const Node *other = function, *end = after(editor->tree, function); other < end; other++) {
    const Node *other_object = is(other, MEMBER) ? child_with(other, RECEIVER) : NULL;
    if (other_object && is(other, CALLEE) == is(node, CALLEE) &&
        text_equal(source_of(editor, object), source_of(editor, other_object)))
      OFFER(editor, "swap_member", node->last->span, source_of(editor, other->last));
  }
}

static void offer_number(Editor *editor, const Node *node, long long whole, Text rest) {
  char written[64];
  int length = snprintf(written, sizeof written, "%lld%.*s", whole, (int)rest.length, rest.bytes);
  if (length < (int)sizeof written) OFFER(editor, "swap_constant", node->span, text_of(written));
}

// A decimal number is edited in its whole part, which keeps its fraction and suffix, and so its type.
static void swap_number(Editor *editor, const Node *node) {
  enum { MAX_DIGITS = 18 }; // of a long long
  Text text = source_of(editor, node);
  uint32_t sign = text.bytes[0] == '-', end = sign;
  long long value = 0;
  for (; end < text.length && end < MAX_DIGITS && text.bytes[end] >= '0' && text.bytes[end] <= '9'; end++)
    value = value * 10 + (text.bytes[end] - '0');
  Text rest = {text.bytes + end, text.length - end};
  bool octal = end > sign + 1 && text.bytes[sign] == '0';
  if (end == sign || end == MAX_DIGITS || octal || (rest.length && strchr("xXbBoO_'", rest.bytes[0]))) {
    rest.length = 0;
  } else {
    offer_number(editor, node, (sign ? -value : value) + 1, rest);
    offer_number(editor, node, (sign ? -value : value) - 1, rest);
  }
  offer_number(editor, node, 0, rest);
  offer_number(editor, node, 1, rest);
}

static void swap_for_nearby_literals(Editor *editor, const Node *node) {
  const Node *function = outermost_function(editor->scopes, node);
  if (!function) return;
  const Node *end = after(editor->tree, function);
  for (int step = -1; step <= 1; step += 2) {
    int left = NEARBY_LITERALS;
    for (const Node *other = node + step; left && other > function && other < end; other += step) {
      if (other->symbol != node->symbol || other->parent->docstring) continue;
      // A string with a variable in it could take the variable out of its scope.
      bool plain = true;
      for (const Node *inner = other, *past = after(editor->tree, other); inner < past; inner++)
        plain &= !is(inner, VARIABLE);
      if (plain) OFFER(editor, "swap_constant", node->span, source_of(editor, other));
      left--;
    }
  }
}

void edit_values(Editor *editor, const Node *node) {
  if (is(node, MEMBER) && span_holds(editor->within, node->last->span)) swap_member(editor, node);
  if (!span_holds(editor->within, node->span)) return;
  if (is(node, VARIABLE)) swap_variable(editor, node);
  if (follows_dot(editor, node) || is(node, NOT_VALUE)) return; // a tuple's field, a key
  if (is(node, NUMBER)) swap_number(editor, node);
  if (has_any(node, ROLE(NUMBER) | ROLE(STRING))) swap_for_nearby_literals(editor, node);
  if (!is(node->parent, STRING) && spelt(editor->tree, node, table.booleans))
    offer_siblings(editor, "swap_constant", node, table.booleans);
}
