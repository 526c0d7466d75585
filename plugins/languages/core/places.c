#include "places.h"

#include <string.h>

// How many nodes each way count as nearby, which is about 30 lines, and the longest text that is borrowed from there.
enum { NEARBY_NODES = 500, SHORT_BYTES = 60 };

Level level_of(const Editor *editor, const Node *node) {
  if (!is(node, BINARY) || !node->first) return OTHER;
  const Node *sign = node->first->next;
  if (spelt(editor->tree, sign, "&&,||,and,or")) return LOGICAL;
  if (spelt(editor->tree, sign, "<,<=,>,>=,==,!=,===,!==")) return COMPARISON;
  if (spelt(editor->tree, sign, "+,-")) return ADDITIVE;
  if (spelt(editor->tree, sign, "*,/,%,//,**")) return MULTIPLICATIVE;
  return OTHER;
}

bool is_value(const Editor *editor, const Node *node) {
  const Node *parent = node->parent;
  if (!is_tight(node) && !has_any(node, ROLE(BINARY) | ROLE(UNARY))) return false;
  if (has_any(node, ROLE(NOT_VALUE) | ROLE(WHOLE) | ROLE(PINNED) | ROLE(OPAQUE))) return false;
  if (is(node, CONDITION) && is(node, PARENS)) return false;
  if (!has_any(node, ROLE(SLOT) | ROLE(VALUE) | ROLE(CONDITION)) &&
      !has_any(parent, ROLE(ARGUMENTS) | ROLE(BINARY) | ROLE(UNARY) | ROLE(PARENS)))
    return false;
  bool assigned_to = is(parent, ITEMS) && parent->next && is(parent->parent, UPDATE);
  return !assigned_to && !spelt(editor->tree, node->next, "[") && !declares(editor->scopes, node) &&
         !declares(editor->scopes, parent);
}

bool is_whole_test(const Editor *editor, const Node *node) {
  if (!is_value(editor, node)) return false;
  return is(node, CONDITION) || (is(node->parent, CONDITION) && is(node->parent, PARENS) && !node->next->next) ||
         (is(node->parent, TEST_AFTER_IF) && spelt(editor->tree, node->previous, "if"));
}

bool is_whole_value(const Editor *editor, const Node *node) {
  Level around = level_of(editor, node->parent), own = level_of(editor, node);
  return is_value(editor, node) && !is_whole_test(editor, node) && !is(node->parent, UNARY) && around != LOGICAL &&
         around < ADDITIVE && own != LOGICAL && own != COMPARISON;
}

bool is_variable_use(const Editor *editor, const Node *node) {
  if (!is(node, VARIABLE) || has_any(node, ROLE(NOT_VALUE) | ROLE(CALLEE))) return false;
  if (spelt(editor->tree, node->previous, ".,?.,->,::")) return false;
  return (!declares(editor->scopes, node) || is(node, REASSIGNS)) && in_scope(editor->scopes, node);
}

bool is_subscript(const Editor *editor, const Node *node) {
  return is(node, TERM) && node->first != node->last && editor->tree->text.bytes[node->span.end - 1] == ']';
}

bool begins_line(Text text, uint32_t at) {
  while (at && (text.bytes[at - 1] == ' ' || text.bytes[at - 1] == '\t')) at--;
  return !at || text.bytes[at - 1] == '\n';
}

bool is_one_line(const Editor *editor, const Node *node) {
  Text text = source_of(editor, node);
  return !memchr(text.bytes, '\n', text.length);
}

Span indent_at(const Editor *editor, uint32_t at) {
  const char *bytes = editor->tree->text.bytes;
  Span indent = {at, at};
  while (indent.start && bytes[indent.start - 1] != '\n') indent.start--;
  for (indent.end = indent.start; indent.end < at && is_space(bytes[indent.end]);) indent.end++;
  return indent;
}

bool is_blank_between(const Editor *editor, uint32_t start, uint32_t end) {
  while (start < end && is_space(editor->tree->text.bytes[start])) start++;
  return start == end;
}

bool in_loop(const Node *node) {
  while (node && !has_any(node, CALLABLE | ROLE(LOOP))) node = node->parent;
  return is(node, LOOP);
}

bool is_listed(const Editor *editor, const Node *node) {
  if (!node || !node->part || node->docstring || !is(node->parent, SEQUENCE)) return false;
  if (has_any(node, CALLABLE | ROLE(TYPE) | ROLE(WRAPPER) | ROLE(SEQUENCE) | ROLE(ARM) | ROLE(OPAQUE))) return false;
  const Node *list = node->parent;
  if (has_any(list, ROLE(TYPE) | ROLE(LABEL)) || is(list->parent, TYPE) || spelt(editor->tree, list->first, "else"))
    return false;
  bool is_value_of_block = is(node, SLOT) && !is(node, DROPPABLE) && editor->tree->text.bytes[node->span.end - 1] != ';';
  return !is_value_of_block && begins_line(editor->tree->text, node->span.start);
}

static bool can_borrow(const Editor *editor, const Node *other, const Node *use, const Nearby *found) {
  Text text = source_of(editor, other);
  if (text.length > SHORT_BYTES || !is_one_line(editor, other) || text_equal(text, source_of(editor, use))) return false;
  for (uint32_t i = 0; i < found->count; i++)
    if (text_equal(text, source_of(editor, found->items[i]))) return false;
  return true;
}

static bool keeps_its_variables(const Editor *editor, const Node *other, const Node *use) {
  for (const Node *inner = other; inner < editor->tree->end && inner->span.start < other->span.end; inner++)
    if (is(inner, VARIABLE) && !in_scope_at(editor->scopes, inner, use) && in_scope(editor->scopes, inner)) return false;
  return true;
}

Nearby nearby(const Editor *editor, const Node *use, Wanted *wanted, uint32_t most) {
  const Node *function = outermost_function(editor->scopes, use);
  Span reach = (function ? function : editor->tree->nodes)->span;
  Nearby found = {0};
  int64_t at = index_of(editor->tree, use), count = index_of(editor->tree, editor->tree->end);
  for (int64_t turn = 2; turn < 2 * NEARBY_NODES && found.count < most; turn++) {
    int64_t index = turn % 2 ? at + turn / 2 : at - turn / 2;
    if (index < 1 || index >= count) continue;
    const Node *other = editor->tree->nodes + index;
    if (!other->named || !span_holds(reach, other->span) || span_holds(other->span, use->span)) continue;
    if (can_borrow(editor, other, use, &found) && wanted(editor, other, use) && keeps_its_variables(editor, other, use))
      found.items[found.count++] = other;
  }
  return found;
}

// A name that is only ever indexed or taken a member of is seldom wanted bare.
static bool is_bare_variable(const Editor *editor, const Node *other, const Node *use) {
  return is(other, VARIABLE) && !is(other, NOT_VALUE) && (declares(editor->scopes, other) || is_value(editor, other)) &&
         in_scope_at(editor->scopes, other, use);
}

Nearby nearby_variables(const Editor *editor, const Node *use, uint32_t most) {
  return nearby(editor, use, is_bare_variable, most);
}
