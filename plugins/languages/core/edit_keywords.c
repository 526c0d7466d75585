// Edits of one word or sign that edit_operators.c leaves: if, else, while, a type, and the rarer operators.
#include "places.h"

static const char distant_operators[] = "%,&;*,<<;/,>>;=,*=,|=;+=,|=,^=";

static const Node *unwrapped(const Node *statement) {
  while (statement && statement->first && statement->first == statement->last) statement = statement->first;
  return statement;
}

static bool is_if(const Editor *editor, const Node *node) {
  return is(node, BRANCH) && spelt(editor->tree, node->first, "if");
}

static bool lacks_final_else(const Editor *editor, const Node *node) {
  while (is_if(editor, node)) {
    const Node *last = node->last;
    if (is(last, SEQUENCE) && spelt(editor->tree, last->first, "else")) node = last->last;
    else if (spelt(editor->tree, last->previous, "else")) node = last;
    else return true;
  }
  return false;
}

static void edit_branching(Editor *editor, const Node *statement) {
  const Node *node = unwrapped(statement), *keyword = node->first;
  if (!keyword || !is(keyword->next, CONDITION) || is(keyword->next, NOT_TEST) || keyword->next->part) return;
  if (first_part(node) == node->last && is_if(editor, node))
    OFFER(editor, "swap_keyword", keyword->span, text_of(table.loop_word));
  if (is(node, LOOP) && spelt(editor->tree, keyword, table.loop_word))
    OFFER(editor, "swap_keyword", keyword->span, text_of("if"));
  const Node *previous = statement->previous;
  if (!is_if(editor, node) || !lacks_final_else(editor, unwrapped(previous))) return;
  if (table.else_if_word) OFFER(editor, "swap_keyword", keyword->span, text_of(table.else_if_word));
  else if (is_blank_between(editor, previous->span.end, keyword->span.start))
    OFFER(editor, "swap_keyword", ((Span){previous->span.end, keyword->span.end}), text_of(" else if"));
}

// Makes an `else if` a statement of its own.
static void unchain(Editor *editor, const Node *node) {
  if (!is(node, BRANCH)) return;
  if (table.else_if_word && spelt(editor->tree, node->first, table.else_if_word))
    OFFER(editor, "swap_keyword", node->first->span, text_of("if"));
  if (is_if(editor, node) && spelt(editor->tree, node->previous, "else"))
    OFFER(editor, "swap_keyword", ((Span){node->previous->span.start, node->span.start}), text_of("\n"),
          text_at(editor->tree, indent_at(editor, node->span.start)));
}

static void replace_operator(Editor *editor, const Node *node) {
  const Node *target = node->first, *sign = target ? target->next : NULL;
  if (!sign || sign->named || sign->next != node->last) return;
  if (is(node, WHOLE) && is_term(target) && !is(target, CALL) && spelt(editor->tree, sign, "=="))
    OFFER(editor, "replace_operator", sign->span, text_of("="));
  if (spelt(editor->tree, sign, "=")) {
    if (is(target, ITEMS)) target = only_named(target);
    if (!is_term(target) || is(node->last, UPDATE) || is(node->parent, UPDATE)) return;
    if (is(target, VARIABLE) && !in_scope(editor->scopes, target)) return;
    offer_siblings(editor, "replace_operator", sign, "=,+=,-=");
  }
  offer_siblings(editor, "replace_operator", sign, table.distant_operators);
  offer_siblings(editor, "replace_operator", sign, distant_operators);
}

void edit_keywords(Editor *editor, const Node *node) {
  if (is_listed(editor, node)) edit_branching(editor, node);
  unchain(editor, node);
  if (has_any(node, ROLE(BINARY) | ROLE(UPDATE))) replace_operator(editor, node);
  if (table.narrow_type && !is(node, VARIABLE) && !is(node->parent, STRING) &&
      spelt(editor->tree, node, table.narrow_type))
    OFFER(editor, "widen_type", node->span, text_of(table.wide_type));
}
