#include "tree.h"

const Node *child_with(const Node *node, Role role) {
  if (node)
    FOR_CHILDREN(child, node)
      if (is(child, role)) return child;
  return NULL;
}

const Node *first_part(const Node *node) {
  if (node)
    FOR_CHILDREN(child, node)
      if (child->part) return child;
  return NULL;
}

const Node *last_named(const Node *node) {
  const Node *child = node ? node->last : NULL;
  while (child && !child->named) child = child->previous;
  return child;
}

const Node *only_named(const Node *node) {
  const Node *last = last_named(node);
  for (const Node *child = last ? last->previous : NULL; child; child = child->previous)
    if (child->named) return NULL;
  return last;
}

bool is_function(const Node *node) { return has_any(node, CALLABLE) && first_part(node); }

bool has_type(const Node *node, const char *types) {
  return node && node->named && text_among(text_of(ts_language_symbol_name(table.grammar(), node->symbol)), types);
}

const Node *child_of_type(const Node *node, const char *types) {
  if (node)
    FOR_CHILDREN(child, node)
      if (has_type(child, types)) return child;
  return NULL;
}

const Node *after(const Tree *tree, const Node *node) {
  while (node && !node->next) node = node->parent;
  return node ? node->next : tree->end;
}
