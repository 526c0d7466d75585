// Edits of a list's length: one argument or item more, or one fewer.
#include "places.h"

enum { SHORT_LIST = 6, ARGUMENT_VARIABLES = 2 };

static void drop_item(Editor *editor, const Node *item) {
  if (item->next && text_is(source_of(editor, item->next), ",")) {
    const Node *following = item->next->next;
    if (following && following->named)
      OFFER(editor, "drop_item", ((Span){item->span.start, following->span.start}), text_of(""));
  } else if (item->previous && item->previous->previous && text_is(source_of(editor, item->previous), ",")) {
    OFFER(editor, "drop_item", ((Span){item->previous->span.start, item->span.end}), text_of(""));
  }
}

static void add_argument(Editor *editor, const Node *list) {
  const Node *last = last_named(list), *only = only_named(list);
  if (!last || !span_holds(editor->within, last->span) || !is_value(editor, last)) return;
  if (only) OFFER(editor, "add_argument", only->span, text_of("1, "), source_of(editor, only));
  FOR_NEARBY(variable, nearby_variables(editor, list, ARGUMENT_VARIABLES))
    OFFER(editor, "add_argument", last->span, source_of(editor, last), text_of(", "), source_of(editor, variable));
}

void edit_lists(Editor *editor, const Node *node) {
  if (is(node, ARGUMENTS)) add_argument(editor, node);
  if (!has_any(node, ROLE(ARGUMENTS) | ROLE(ITEMS))) return;
  uint32_t count = 0;
  FOR_CHILDREN(item, node) count += item->named;
  if (count > SHORT_LIST) return;
  FOR_CHILDREN(item, node)
    if (item->named) drop_item(editor, item);
}
