// Finds functions and their names.
#include "outline.h"

static uint32_t start_with_wrappers(const Node *node) {
  bool takes_prefixes = is(node, FUNCTION);
  while (is(node->parent, WRAPPER) && last_named(node->parent) == node) node = node->parent;
  while (takes_prefixes && is(node->previous, PREFIX)) node = node->previous;
  return node->span.start;
}

Span header_of(const Tree *tree, const Node *node) {
  const Node *part = first_part(node);
  const Node *last = part ? part->previous : node->last;
  if (spelt(tree, last, "{")) last = last->previous;
  uint32_t start = start_with_wrappers(node);
  return (Span){start, last ? last->span.end : start};
}

// Follows NAME down from node. An OWNER passed on the way is stored in owner.
static const Node *descend_to_name(const Node *node, const Node **owner) {
  for (const Node *step; (step = child_with(node, NAME)); node = step)
    if (owner && child_with(node, OWNER)) *owner = child_with(node, OWNER);
  return node;
}

static Text name_below(const Tree *tree, const Node *node, const Node **owner) {
  const Node *name = descend_to_name(node, owner);
  return name == node ? text_of("") : text_at(tree, name->span);
}

// The name of the variable or key that a lambda is assigned to.
static Text assigned_name(const Tree *tree, const Node *lambda) {
  const Node *value = is(lambda->parent, ITEMS) && !lambda->previous && !lambda->next ? lambda->parent : lambda;
  const Node *target = has_any(value->parent, COMPOUND) ? NULL : child_with(value->parent, NAME);
  if (!target || target->span.end > lambda->span.start) return text_of("");
  return text_at(tree, descend_to_name(target, NULL)->span);
}

static Function describe(const Tree *tree, const Node *node, const Node *definition_around) {
  const Node *owner = NULL;
  Span signature = header_of(tree, node);
  Span body = {first_part(node)->span.start, node->span.end};
  Function function = {.span = {signature.start, node->span.end}, .signature = signature, .body = body,
                       .name = name_below(tree, node, &owner), .owner = text_of(""), .kind = "function"};
  if (is(node, LAMBDA)) {
    function.kind = "lambda";
    if (!function.name.length) function.name = assigned_name(tree, node);
  } else if (owner) {
    function.kind = "method";
    function.owner = text_at(tree, descend_to_name(owner, NULL)->span);
  } else if (is(definition_around, TYPE)) {
    function.kind = "method";
    function.owner = name_below(tree, definition_around, NULL);
  }
  return function;
}

Functions find_functions(const Tree *tree) {
  Functions functions = {0};
  // For each node, the nearest function or type that is it or holds it.
  const Node **definitions = zeroed(tree->end - tree->nodes, sizeof *definitions);
  for (const Node *node = tree->nodes; node < tree->end; node++) {
    const Node *around = node->parent ? definitions[index_of(tree, node->parent)] : NULL;
    bool function = is_function(node);
    definitions[index_of(tree, node)] = function || is(node, TYPE) ? node : around;
    if (function) PUSH(functions, describe(tree, node, around));
  }
  // A lambda in a decorator was met before the function that the decorator belongs to.
  SORT_BY_SPAN(functions);
  return functions;
}
