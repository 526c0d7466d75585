// Edits of where statements stand: swap two, move one across the end of a block, or put in one more.
#include "places.h"

enum { COPIED_STATEMENTS = 2, SHORT_STATEMENT_BYTES = 400 };

static Text indent_of(const Editor *editor, const Node *node) {
  return text_at(editor->tree, indent_at(editor, node->span.start));
}

static bool is_short(const Node *node) { return node->span.end - node->span.start <= SHORT_STATEMENT_BYTES; }

static void swap_with_next(Editor *editor, const Node *node) {
  const Node *next = node->next;
  if (!is_listed(editor, next) || is(node, EXIT) || is(next, EXIT) || !is_short(node) || !is_short(next)) return;
  Roles runs = ROLE(DROPPABLE) | ROLE(LOOP);
  bool only_declare = !outermost_function(editor->scopes, node) && !has_any(node, runs) && !has_any(next, runs);
  if (only_declare) return;
  OFFER(editor, "swap_statements", ((Span){node->span.start, next->span.end}), source_of(editor, next),
        text_at(editor->tree, (Span){node->span.end, next->span.start}), source_of(editor, node));
}

static const Node *closing_brace(const Editor *editor, const Node *statement) {
  const Node *list = statement->parent;
  const Node *brace = statement->next ? statement->next : list->next;
  return brace && !brace->named && spelt(editor->tree, brace, "}") ? brace : NULL;
}

static bool ends_block(const Editor *editor, const Node *statement) {
  return statement->parent->parent && (!statement->next || closing_brace(editor, statement));
}

static void move_out(Editor *editor, const Node *node) {
  const Node *brace = closing_brace(editor, node), *owner = node->parent;
  uint32_t end = (brace ? brace : node)->span.end;
  if (!ends_block(editor, node) || (!brace && !node->previous)) return;
  while (owner && owner->span.end == end && !has_any(owner, CALLABLE | ROLE(ARM)) && !is_listed(editor, owner))
    owner = owner->parent;
  if (!is_listed(editor, owner) || owner->span.end != end) return;
  if (brace && !is_blank_between(editor, node->span.end, brace->span.start)) return;
  Text indent = indent_of(editor, owner);
  OFFER(editor, "move_statement", ((Span){indent_at(editor, node->span.start).start, end}), indent, text_if(brace, "}\n"),
        brace ? indent : text_of(""), source_of(editor, node));
}

static void move_in(Editor *editor, const Node *node) {
  const Node *previous = node->previous, *inner = previous;
  if (!is_listed(editor, previous)) return;
  do inner = last_named(inner);
  while (inner && !has_any(inner, CALLABLE | ROLE(ARM)) && !is_listed(editor, inner));
  if (!is_listed(editor, inner) || is(inner, EXIT)) return;
  const Node *brace = closing_brace(editor, inner), *first = brace ? brace : node;
  if ((brace ? brace : inner)->span.end != previous->span.end || !begins_line(editor->tree->text, first->span.start))
    return;
  if (brace && !is_blank_between(editor, brace->span.end, node->span.start)) return;
  OFFER(editor, "move_statement", ((Span){indent_at(editor, first->span.start).start, node->span.end}),
        indent_of(editor, inner), source_of(editor, node), text_if(brace, "\n"),
        brace ? indent_of(editor, brace) : text_of(""), text_if(brace, "}"));
}

static bool is_copyable(const Editor *editor, const Node *other, const Node *use) {
  return is(other, DROPPABLE) && !has_any(other, COMPOUND | ROLE(EXIT)) && other != use->previous && other != use->next &&
         is_listed(editor, other) && outermost_function(editor->scopes, other) == outermost_function(editor->scopes, use);
}

static void insert_after(Editor *editor, const char *kind, const Node *node, Text statement, const char *ending) {
  OFFER(editor, kind, node->span, source_of(editor, node), text_of("\n"), indent_of(editor, node),
        statement, text_of(ending));
}

static void insert_statements(Editor *editor, const Node *node) {
  if (!span_holds(editor->within, node->span) || has_any(node, COMPOUND)) return;
  bool last = ends_block(editor, node) && !is(node, EXIT);
  FOR_NEARBY(other, nearby(editor, node, is_copyable, COPIED_STATEMENTS)) {
    OFFER(editor, "copy_statement", node->span, source_of(editor, other), text_of("\n"), indent_of(editor, node),
          source_of(editor, node));
    if (last) insert_after(editor, "copy_statement", node, source_of(editor, other), "");
  }
  const Node *owner = node->parent;
  while (is(owner, SEQUENCE)) owner = owner->parent;
  if (!last || !is(owner, BRANCH) || !in_loop(node)) return;
  const char *ending = editor->tree->text.bytes[node->span.end - 1] == ';' ? ";" : "";
  insert_after(editor, "add_jump", node, text_of("break"), ending);
  insert_after(editor, "add_jump", node, text_of("continue"), ending);
}

void edit_order(Editor *editor, const Node *node) {
  if (!is_listed(editor, node)) return;
  swap_with_next(editor, node);
  if (!is_one_line(editor, node)) return;
  move_out(editor, node);
  move_in(editor, node);
  insert_statements(editor, node);
}
