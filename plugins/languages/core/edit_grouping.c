// Edits of what binds to what: add, drop or move a pair of parentheses.
#include "places.h"

static Text between(const Editor *editor, uint32_t start, uint32_t end) {
  return text_at(editor->tree, (Span){start, end});
}

static void enclose(Editor *editor, const Node *from, const Node *to) {
  Span span = {from->span.start, to->span.end};
  OFFER(editor, "regroup", span, text_of("("), text_at(editor->tree, span), text_of(")"));
}

static bool can_regroup(const Editor *editor, const Node *outer, const Node *inner) {
  if (!is(inner, BINARY) || !inner->first) return false;
  Level outer_level = level_of(editor, outer), inner_level = level_of(editor, inner);
  if (outer_level == COMPARISON || inner_level == COMPARISON || (outer_level == LOGICAL) != (inner_level == LOGICAL))
    return false;
  const Node *sign = inner->first->next;
  if (!sign || !outer->first->next || spelt(editor->tree, sign, "in,not in,is,is not")) return false;
  if (outer_level == LOGICAL) return !text_equal(source_of(editor, sign), source_of(editor, outer->first->next));
  return outer_level != inner_level || !spelt(editor->tree, sign, "+,*");
}

static bool ends_in_parentheses(const Node *node) {
  return is(node, PARENS) || (is(node, CALL) && is(node->last, ARGUMENTS));
}

void edit_grouping(Editor *editor, const Node *node) {
  if (!node->first) return;
  const Node *left = node->first, *right = node->last;
  if (is(node, BINARY) && can_regroup(editor, node, left)) enclose(editor, left->last, right);
  if (is(node, BINARY) && can_regroup(editor, node, right)) enclose(editor, left, right->first);
  // f(a) + b becomes f(a + b).
  if (level_of(editor, node) >= ADDITIVE && ends_in_parentheses(left) && last_named(is(left, CALL) ? left->last : left))
    OFFER(editor, "regroup", ((Span){left->span.end - 1, right->span.end}),
          between(editor, left->span.end, right->span.end),
          text_of(")"));
  if (!ends_in_parentheses(node) || !is_value(editor, node)) return;
  const Node *inner = last_named(is(node, CALL) ? right : node);
  if (is(node, PARENS) && is(node->parent, BINARY) && is(inner, BINARY) && is_one_line(editor, node) &&
      can_regroup(editor, inner, node->parent))
    OFFER(editor, "regroup", node->span, source_of(editor, inner));
  // f(a + b) becomes f(a) + b.
  if (level_of(editor, inner) >= ADDITIVE && is_one_line(editor, node))
    OFFER(editor, "regroup", ((Span){inner->first->span.end, node->span.end}), text_of(")"),
          between(editor, inner->first->span.end, inner->span.end));
}
