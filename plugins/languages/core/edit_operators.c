// Edits of operators and their operands: swap either, drop one, negate a condition, add or subtract 1.
#include "places.h"

static const char common_operators[] =
    "<,<=,>,>=,==,!=;+,-,*,/,%;&&,||;&,|,^;<<,>>;++,--;=,+=,-=;+=,-=,*=,/=,%=;&=,|=,^=;<<=,>>=";

// `=` can become `+=` only between one existing place and one value.
static bool can_accumulate(const Editor *editor, const Node *sign) {
  const Node *target = sign->previous;
  if (is(target, ITEMS)) target = only_named(target);
  if (!is_term(target) || sign->previous->previous || is(sign->next, UPDATE) || is(sign->parent->parent, UPDATE))
    return false;
  return !declares(editor->scopes, target) || in_scope(editor->scopes, target);
}

static void swap_operators(Editor *editor, const Node *node) {
  FOR_CHILDREN(sign, node) {
    if (sign->named || (spelt(editor->tree, sign, "=") && !can_accumulate(editor, sign))) continue;
    if (spelt(editor->tree, sign, "..") && !sign->next) continue; // a range with no end cannot include it
    offer_siblings(editor, "swap_operator", sign, table.operators);
    offer_siblings(editor, "swap_operator", sign, common_operators);
  }
}

static void edit_operands(Editor *editor, const Node *node) {
  const Node *left = node->first, *right = node->last;
  if (!left || !left->named || !right->named || !left->next || left->next->next != right) return;
  OFFER(editor, "drop_operand", node->span, source_of(editor, left));
  OFFER(editor, "drop_operand", node->span, source_of(editor, right));
  if (spelt(editor->tree, left->next, "==,!=,===,!==,is,is not")) return;
  // a - b - c is (a - b) - c, so its swap is c - (a - b).
  bool regroups = is(left, BINARY) && level_of(editor, left) == level_of(editor, node);
  Text between = text_at(editor->tree, (Span){left->span.end, right->span.start});
  OFFER(editor, "swap_operands", node->span, source_of(editor, right), between, text_if(regroups, "("),
        source_of(editor, left), text_if(regroups, ")"));
}

static void negate(Editor *editor, const Node *test) {
  if (is(test, PARENS)) test = last_named(test);
  if (!test || test->part || is(test, NOT_TEST)) return;
  if (is(test, UNARY) && spelt(editor->tree, test->first, "!,not")) {
    OFFER(editor, "negate_condition", test->span, source_of(editor, test->last));
    return;
  }
  OFFER(editor, "negate_condition", test->span, text_of(table.negation), text_if(!is_tight(test), "("),
        source_of(editor, test), text_if(!is_tight(test), ")"));
}

static void step_by_one(Editor *editor, const Node *node) {
  Level around = level_of(editor, node->parent);
  bool may_be_number = is_term(node) || level_of(editor, node) >= ADDITIVE;
  // An operand of a sum is left to the whole sum.
  bool takes_number = is(node, SLOT) || is(node->parent, ARGUMENTS) || around == COMPARISON ||
                      around == MULTIPLICATIVE;
  if (!may_be_number || !takes_number || (is(node->parent, CONDITION) && is(node->parent, PARENS))) return;
  if (is(node->parent, ITEMS) && node->parent->next && is(node->parent->parent, UPDATE)) return; // assigned to
  if (spelt(editor->tree, node->next, "[")) return;                                              // indexed
  if (declares(editor->scopes, node) || declares(editor->scopes, node->parent)) return;
  bool regroups = around == MULTIPLICATIVE;
  Text opening = text_if(regroups, "("), closing = text_if(regroups, ")");
  OFFER(editor, "add_one", node->span, opening, source_of(editor, node), text_of(" + 1"), closing);
  OFFER(editor, "subtract_one", node->span, opening, source_of(editor, node), text_of(" - 1"), closing);
}

void edit_operators(Editor *editor, const Node *node) {
  if (has_any(node, ROLE(BINARY) | ROLE(UPDATE))) swap_operators(editor, node);
  if (is(node, BINARY)) edit_operands(editor, node);
  if (is(node, UNARY) && spelt(editor->tree, node->first, "-,~"))
    OFFER(editor, "drop_operator", node->span, source_of(editor, node->last));
  bool after_if = is(node->parent, TEST_AFTER_IF) && spelt(editor->tree, node->previous, "if");
  if (is(node, CONDITION) || after_if || level_of(editor, node->parent) == LOGICAL) negate(editor, node);
  step_by_one(editor, node);
}
