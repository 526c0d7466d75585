// Edits of calls and lists: swap two arguments or items, drop a call, call a sibling built-in.
#include "edits.h"

// In a list longer than this only neighbours are swapped, or a table would give a square of edits.
enum { SHORT_LIST = 4 };

static bool can_move(const Node *item) { return item->named && !is(item, PINNED) && !item->broken; }

static void swap_pairs(Editor *editor, const char *kind, const Node *list) {
  uint32_t count = 0;
  FOR_CHILDREN(item, list) count += item->named;
  FOR_CHILDREN(left, list) {
    if (!can_move(left)) continue;
    for (const Node *right = left->next; right && (!right->named || can_move(right)); right = right->next) {
      if (!right->named) continue;
      OFFER(editor, kind, ((Span){left->span.start, right->span.end}), source_of(editor, right),
            text_at(editor->tree, (Span){left->span.end, right->span.start}), source_of(editor, left));
      if (count > SHORT_LIST) break;
    }
  }
}

static void replace_call(Editor *editor, const Node *call, const Node *value) {
  bool is_operand = has_any(call->parent, ROLE(BINARY) | ROLE(UNARY) | ROLE(TERM)) ||
                    has_any(call, ROLE(RECEIVER) | ROLE(CALLEE));
  bool regroups = is_operand && (!is_tight(value) || (is(value, NUMBER) && is(call, RECEIVER)));
  OFFER(editor, "drop_call", call->span, text_if(regroups, "("), source_of(editor, value), text_if(regroups, ")"));
}

// f(x) becomes x, and x.f() becomes x.
static void drop_call(Editor *editor, const Node *call) {
  const Node *arguments = child_with(call, ARGUMENTS), *callee = child_with(call, CALLEE);
  if (arguments)
    FOR_CHILDREN(argument, arguments)
      if (can_move(argument) && !has_any(argument, CALLABLE | ROLE(OPAQUE))) replace_call(editor, call, argument);
  const Node *receiver = child_with(is(callee, MEMBER) ? callee : call, RECEIVER);
  if (receiver && can_move(receiver) && (!is(receiver, VARIABLE) || in_scope(editor->scopes, receiver)))
    replace_call(editor, call, receiver);
}

static void swap_builtin(Editor *editor, const Node *callee) {
  if (is(callee, VARIABLE) && !callee->previous && in_scope(editor->scopes, callee)) return; // shadowed
  while (callee->last) callee = callee->last;
  offer_siblings(editor, "swap_builtin", callee, table.builtins);
}

void edit_calls(Editor *editor, const Node *node) {
  if (is(node, ARGUMENTS)) swap_pairs(editor, "swap_arguments", node);
  if (is(node, ITEMS)) swap_pairs(editor, "swap_items", node);
  if (is(node, CALL) && !is(node, WHOLE)) drop_call(editor, node);
  if (is(node, CALLEE)) swap_builtin(editor, node);
}
