// Finds functions and their names.
#include <ctype.h>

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

// A method such as map gives no function back, but one of a namespace may, such as React.memo.
static bool may_wrap(const Tree *tree, const Node *call) {
  const Node *callee = child_with(call, CALLEE);
  if (!is(callee, MEMBER)) return true;
  const Node *receiver = child_with(callee, RECEIVER);
  return is(receiver, VARIABLE) && isupper((unsigned char)tree->text.bytes[receiver->span.start]);
}

// The outermost expression that stands for a lambda, such as memo(() => {...}). Only a first argument is wrapped.
static const Node *with_wrapping_calls(const Tree *tree, const Node *lambda) {
  const Node *value = lambda;
  while (is(value->parent, PASSES_ON) && !is(value, CALLEE)) {
    if (is(value->parent, ARGUMENTS) && value->previous != value->parent->first) return lambda;
    if (is(value->parent, CALL) && !may_wrap(tree, value->parent)) return lambda;
    value = value->parent;
  }
  return value;
}

static uint32_t count_lines(Text text) {
  uint32_t count = 0;
  for (; text.length; next_line(&text)) count++;
  return count;
}

// The name of the variable or key that a lambda is assigned to. A short one in a call is only a part of its statement.
static Text assigned_name(const Tree *tree, const Node *lambda) {
  enum { MOST_SHORT_LINES = 3 };
  const Node *value = is(lambda->parent, ITEMS) && !lambda->previous && !lambda->next ? lambda->parent : lambda;
  if (is(value->parent, PASSES_ON) && count_lines(text_at(tree, lambda->span)) > MOST_SHORT_LINES)
    value = with_wrapping_calls(tree, lambda);
  const Node *target = has_any(value->parent, COMPOUND) ? NULL : child_with(value->parent, NAME);
  if (!target || target->span.end > lambda->span.start) return text_of("");
  Text name = text_at(tree, descend_to_name(target, NULL)->span);
  bool takes_result_apart = is(value, CALL) && (text_starts(name, "{") || text_starts(name, "["));
  return takes_result_apart ? text_of("") : name;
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
