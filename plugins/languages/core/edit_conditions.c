// Edits of a whole test: fix its outcome, or join another to it.
#include "places.h"

enum { NEARBY_TESTS = 2, SPECIAL_VARIABLES = 2 };

static void append_test(Editor *editor, const Node *test, bool both, Text other, const char *rest) {
  const char *connectives = table.connectives;
  Text conjunction = next_word(&connectives, ','), disjunction = next_word(&connectives, ',');
  bool regroups = both && is(test, BINARY) && test->first->next &&
                  text_equal(source_of(editor, test->first->next), disjunction);
  OFFER(editor, "add_condition", test->span, text_if(regroups, "("), source_of(editor, test), text_if(regroups, ")"),
        text_of(" "), both ? conjunction : disjunction, text_of(" "), other, text_of(rest));
}

static bool is_other_test(const Editor *editor, const Node *other, const Node *use) {
  if (span_holds(use->span, other->span) || level_of(editor, other) == LOGICAL) return false;
  return is_whole_test(editor, other) || (level_of(editor, other->parent) == LOGICAL && is_value(editor, other));
}

// Checks first that the object of the test's first member or method is there.
static void add_guard(Editor *editor, const Node *test) {
  if (!table.presence || level_of(editor, test) == LOGICAL) return;
  for (const Node *inner = test; inner < editor->tree->end && inner->span.start < test->span.end; inner++) {
    if (!is(inner, RECEIVER) || !is(inner, VARIABLE) || !in_scope(editor->scopes, inner)) continue;
    OFFER(editor, "add_guard", test->span, source_of(editor, inner), text_of(table.presence), source_of(editor, test));
    return;
  }
}

void edit_conditions(Editor *editor, const Node *node) {
  if (!span_holds(editor->within, node->span) || !is_value(editor, node)) return;
  bool whole = is_whole_test(editor, node);
  if (whole || level_of(editor, node->parent) == LOGICAL) add_guard(editor, node);
  if (!whole) return;
  const char *booleans = table.booleans;
  Text truth = next_word(&booleans, ','), falsehood = next_word(&booleans, ',');
  // A loop that always goes on would only run into the time limit.
  if (!is(node->parent, LOOP) && !(is(node->parent, PARENS) && is(node->parent->parent, LOOP)))
    OFFER(editor, "force_condition", node->span, truth);
  OFFER(editor, "force_condition", node->span, falsehood);
  FOR_NEARBY(other, nearby(editor, node, is_other_test, NEARBY_TESTS)) {
    append_test(editor, node, true, source_of(editor, other), "");
    append_test(editor, node, false, source_of(editor, other), "");
  }
  FOR_NEARBY(variable, nearby_variables(editor, node, SPECIAL_VARIABLES)) {
    append_test(editor, node, false, source_of(editor, variable), " == 0");
    append_test(editor, node, false, source_of(editor, variable), " == 1");
    append_test(editor, node, true, source_of(editor, variable), " != 0");
  }
}
