// Edits that put in a value's place another sort of value: one from nearby, a small number, or a part of itself.
#include "places.h"

enum { VARIABLES_FOR_CONSTANT = 6, VARIABLES_FOR_TERM = 2, TERMS = 3, FUNCTIONS = 3 };

static bool is_compound_term(const Editor *editor, const Node *other, const Node *use) {
  return is_term(other) && !is(other, VARIABLE) && !span_holds(use->span, other->span) && is_value(editor, other);
}

static void swap_expression(Editor *editor, const Node *node) {
  FOR_NEARBY(term, nearby(editor, node, is_compound_term, TERMS))
    OFFER(editor, "swap_expression", node->span, source_of(editor, term));
  if (is(node, VARIABLE) || is(node, NUMBER)) return;
  FOR_NEARBY(variable, nearby_variables(editor, node, VARIABLES_FOR_TERM))
    OFFER(editor, "swap_expression", node->span, source_of(editor, variable));
}

// a[i] becomes a or i, and a.b becomes a or b.
static void drop_access(Editor *editor, const Node *node) {
  bool subscript = is_subscript(editor, node);
  if (!subscript && !is(node, MEMBER)) return;
  if (!is(node, CALLEE) && is_term(node->first)) OFFER(editor, "drop_access", node->span, source_of(editor, node->first));
  const Node *key = last_named(node);
  if (subscript && key && editor->tree->text.bytes[key->span.start] == '[') key = only_named(key);
  bool stands_alone = subscript ? is_term(key) : is(node->first, VARIABLE) && !is(key, NUMBER);
  if (key && stands_alone) OFFER(editor, "drop_access", node->span, source_of(editor, key));
}

static bool is_like_callee(const Editor *editor, const Node *other, const Node *use) {
  (void)editor;
  if (other->symbol != use->symbol || other->first) return false;
  bool is_method = is(other->parent, MEMBER) && is(other->parent, CALLEE) && !other->next;
  return is(other, CALLEE) || is_method || (is(other, NAME) && is(other->parent, FUNCTION));
}

static void swap_function(Editor *editor, const Node *callee) {
  const Node *name = is(callee, MEMBER) ? callee->last : callee;
  if (name->first || !span_holds(editor->within, name->span)) return;
  offer_siblings(editor, "swap_function", name, table.functions);
  FOR_NEARBY(other, nearby(editor, name, is_like_callee, FUNCTIONS))
    OFFER(editor, "swap_function", name->span, source_of(editor, other));
}

void edit_borrowing(Editor *editor, const Node *node) {
  if (is(node, CALLEE)) swap_function(editor, node);
  if (!span_holds(editor->within, node->span)) return;
  bool value = is_value(editor, node);
  if (value || has_any(node, ROLE(CALLEE) | ROLE(RECEIVER))) drop_access(editor, node);
  if (!value) return;
  if (is(node, NUMBER))
    FOR_NEARBY(variable, nearby_variables(editor, node, VARIABLES_FOR_CONSTANT))
      OFFER(editor, "constant_to_variable", node->span, source_of(editor, variable));
  if (is_term(node)) {
    OFFER(editor, "value_to_constant", node->span, text_of("0"));
    OFFER(editor, "value_to_constant", node->span, text_of("1"));
  }
  if (is_term(node) || is(node, NUMBER)) swap_expression(editor, node);
}
