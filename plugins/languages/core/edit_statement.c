// Edits of a whole statement: drop it, or swap break and continue.
#include "places.h"

// Reports whether the grammar is content with nothing in the statement's place.
static bool can_vanish(const Editor *editor, const Node *node) {
  if (!is(node->parent, SEQUENCE)) return false;
  if (spelt(editor->tree, node->parent->first, "{")) return true;
  bool has_company = (node->previous && node->previous->part) || (node->next && node->next->part);
  bool may_go = has_company || !node->parent->parent; // a file may be empty
  return may_go && begins_line(editor->tree->text, node->span.start) && !spelt(editor->tree, node->next, ";");
}

void edit_statement(Editor *editor, const Node *node) {
  if (is(node, EXIT) && in_loop(node))
    offer_siblings(editor, "swap_jump", node->first ? node->first : node, "break,continue");
  if (!node->part || !is(node, DROPPABLE)) return;
  OFFER(editor, "drop_statement", node->span, text_if(!can_vanish(editor, node), table.empty_statement));
}
