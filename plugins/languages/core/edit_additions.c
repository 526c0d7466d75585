// Edits that keep a value and put something around it: a call, a cast, an index, an operator, one more operand.
#include <string.h>

#include "places.h"

enum { OPERAND_VARIABLES = 2, MODULI = 2, ARRAYS = 3 };

// Offers node in each of the forms, which are parted by semicolons and have a $ where it goes.
static void offer_forms(Editor *editor, const char *kind, const Node *node, const char *forms) {
  for (Text form; forms && (form = next_word(&forms, ';')).length;) {
    const char *hole = memchr(form.bytes, '$', form.length);
    Text before = {form.bytes, hole - form.bytes}, after = {hole + 1, form.length - before.length - 1};
    bool regroups = !is_tight(node) && !(after.length && after.bytes[0] == ')');
    OFFER(editor, kind, node->span, before, text_if(regroups, "("), source_of(editor, node), text_if(regroups, ")"),
          after);
  }
}

static void append_operand(Editor *editor, const Node *node, const char *sign, Text operand) {
  Level level = strchr("+-", sign[1]) ? ADDITIVE : MULTIPLICATIVE;
  bool regroups = !is_tight(node) && level_of(editor, node) < level;
  OFFER(editor, "add_operand", node->span, text_if(regroups, "("), source_of(editor, node), text_if(regroups, ")"),
        text_of(sign), operand);
}

static bool is_modulus(const Editor *editor, const Node *other, const Node *use) {
  (void)use;
  return is_term(other) && spelt(editor->tree, other->previous, "%,%=");
}

static void add_operands(Editor *editor, const Node *node) {
  FOR_NEARBY(modulus, nearby(editor, node, is_modulus, MODULI))
    append_operand(editor, node, " % ", source_of(editor, modulus));
  FOR_NEARBY(variable, nearby_variables(editor, node, OPERAND_VARIABLES)) {
    append_operand(editor, node, " + ", source_of(editor, variable));
    append_operand(editor, node, " - ", source_of(editor, variable));
  }
  append_operand(editor, node, table.whole_division ? table.whole_division : " / ", text_of("2"));
}

static bool is_indexed(const Editor *editor, const Node *other, const Node *use) {
  (void)use;
  return is_term(other) && !other->previous && is_subscript(editor, other->parent);
}

static void add_index(Editor *editor, const Node *node) {
  FOR_NEARBY(array, nearby(editor, node, is_indexed, ARRAYS))
    OFFER(editor, "add_index", node->span, source_of(editor, array), text_of("["), source_of(editor, node), text_of("]"));
}

// x = y becomes x = max(x, y).
static void keep_extreme(Editor *editor, const Node *assignment) {
  const Node *target = assignment->first, *value = assignment->last;
  if (!target || !spelt(editor->tree, target->next, "=") || target->next->next != value) return;
  if (is(target, ITEMS)) target = only_named(target);
  if (is(value, ITEMS)) value = only_named(value);
  if (!is_term(target) || !value || !is_whole_value(editor, value) || is(value, STRING)) return;
  if (is(target, VARIABLE) && !in_scope(editor->scopes, target)) return;
  const char *names = table.extremes;
  for (Text name; names && (name = next_word(&names, ',')).length;)
    OFFER(editor, "keep_extreme", value->span, name, text_of("("), source_of(editor, target), text_of(", "),
          source_of(editor, value), text_of(")"));
}

void edit_additions(Editor *editor, const Node *node) {
  if (is(node, UPDATE)) keep_extreme(editor, node);
  if (!span_holds(editor->within, node->span) || !is_value(editor, node)) return;
  bool whole = is_whole_value(editor, node), computed = is_term(node) || level_of(editor, node) >= ADDITIVE;
  bool starts_product = level_of(editor, node->parent) == MULTIPLICATIVE && !node->previous && is_tight(node);
  if (whole && computed) {
    offer_forms(editor, "add_call", node, table.number_forms);
    add_operands(editor, node);
  }
  if (whole && is_term(node)) offer_forms(editor, "add_call", node, table.term_forms);
  if (whole && is_term(node) && is(node->parent, ARGUMENTS) && only_named(node->parent))
    offer_forms(editor, "add_operator", node, table.spread_form);
  if (whole && (is_term(node) || is(node, NUMBER)) && !spelt(editor->tree, node, "0"))
    offer_forms(editor, "add_operator", node, "-$");
  if (starts_product || (whole && is(node, CALL))) offer_forms(editor, "add_cast", node, table.cast_forms);
  if (is(node, VARIABLE) && !is_subscript(editor, node->parent)) add_index(editor, node);
}
