// Runs tree-sitter and copies its tree into a Tree.
#include <stdlib.h>
#include <string.h>

#include "rewrites.h"
#include "tree.h"

typedef struct {
  Tree tree;
  uint32_t shift; // bytes put before the text for the parser
  TSFieldId body, consequence, alternative;
} Copier;

static uint32_t unshift(const Copier *copier, uint32_t offset) {
  offset = offset > copier->shift ? offset - copier->shift : 0;
  return offset < copier->tree.text.length ? offset : copier->tree.text.length;
}

static Span span_of(const Copier *copier, TSNode raw) {
  Span span = {unshift(copier, ts_node_start_byte(raw)), unshift(copier, ts_node_end_byte(raw))};
  while (span.end > span.start && is_space(copier->tree.text.bytes[span.end - 1])) span.end--;
  while (span.start < span.end && is_space(copier->tree.text.bytes[span.start])) span.start++;
  return span;
}

static bool stands_as_part(const Copier *copier, const Node *node, TSFieldId field, TSNode raw) {
  const Node *parent = node->parent;
  if (!parent || !node->named || is(node, HEAD)) return false;
  if (is(node, PART) || is(parent, SEQUENCE)) return true;
  // What the parser salvaged whole from a broken stretch is most often a statement.
  if (parent->broken) return ts_node_child_count(raw) > 0;
  if (!has_any(parent, COMPOUND)) return false;
  return has_any(node, ROLE(SEQUENCE) | ROLE(ARM)) ||
         (field && (field == copier->body || field == copier->consequence || field == copier->alternative));
}

// Appends the node under the cursor, or gives NULL when it is left out with all below it.
static Node *enter(Copier *copier, const TSTreeCursor *cursor, Node *parent) {
  Tree *tree = &copier->tree;
  TSNode raw = ts_tree_cursor_current_node(cursor);
  Node node = {.span = span_of(copier, raw), .parent = parent, .symbol = ts_node_symbol(raw),
               .named = ts_node_is_named(raw), .broken = ts_node_is_error(raw)};
  if (node.broken || ts_node_is_missing(raw)) PUSH(tree->errors, node.span);
  if (parent && node.span.start == node.span.end) return NULL;
  if (node.named) {
    TSFieldId field = ts_tree_cursor_current_field_id(cursor);
    node.roles = roles_of(parent ? parent->symbol : 0, field, node.symbol);
    if (is(&node, COMMENT)) PUSH(tree->comments, node.span);
    if (has_any(&node, ROLE(COMMENT) | ROLE(IGNORED))) return NULL;
    node.part = stands_as_part(copier, &node, field, raw);
    // The class that was put around a lone method is not in the text, so it has no header.
    if (ts_node_start_byte(raw) < copier->shift && is(&node, TYPE)) node.roles |= ROLE(SEQUENCE);
  }
  Node *added = tree->end++;
  *added = node;
  if (parent) {
    added->previous = parent->last;
    *(parent->last ? &parent->last->next : &parent->first) = added;
    parent->last = added;
  }
  return added;
}

// A grammar without braces lets a body swallow the comments that follow it.
static void leave(const Tree *tree, Node *node) {
  if (node->last && tree->comments.count && tree->comments.items[tree->comments.count - 1].end == node->span.end)
    node->span.end = node->last->span.end;
}

static void copy_nodes(Copier *copier, TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (Node *parent = NULL;;) {
    Node *node = enter(copier, &cursor, parent);
    if (node && ts_tree_cursor_goto_first_child(&cursor)) {
      parent = node;
      continue;
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return;
      leave(&copier->tree, parent);
      parent = parent->parent;
    }
  }
}

static void mark_docstrings(Tree *tree) {
  for (Node *node = tree->nodes; node < tree->end; node++) {
    if (!is(node, DOCUMENTED) || !node->first) continue;
    const Node *inner = node->first->first;
    node->first->docstring = is(inner, STRING) && !inner->next;
  }
}

static TSFieldId field_named(const char *name) {
  return ts_language_field_id_for_name(table.grammar(), name, strlen(name));
}

static Tree parse_between(const char *opening, Text text, const char *copy, const char *closing) {
  Copier copier = {.tree.text = text, .shift = strlen(opening), .body = field_named("body"),
                   .consequence = field_named("consequence"), .alternative = field_named("alternative")};
  uint32_t length = copier.shift + text.length + strlen(closing);
  char *source = zeroed(length, 1);
  memcpy(source, opening, copier.shift);
  memcpy(source + copier.shift, copy, text.length);
  memcpy(source + copier.shift + text.length, closing, strlen(closing));

  TSParser *parser = ts_parser_new();
  if (!ts_parser_set_language(parser, table.grammar())) fail("the grammar does not suit the runtime", text_of(""));
  TSTree *parsed = ts_parser_parse_string(parser, NULL, source, length);
  TSNode root = ts_tree_root_node(parsed);
  copier.tree.nodes = copier.tree.end = zeroed(ts_node_descendant_count(root), sizeof(Node));
  copy_nodes(&copier, root);
  // A missing token that the grammar hides is no node, but still an error.
  if (ts_node_has_error(root) && !copier.tree.errors.count) {
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    TSNode innermost = root;
    for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
      bool wrong = ts_node_has_error(ts_tree_cursor_current_node(&cursor));
      if (wrong) innermost = ts_tree_cursor_current_node(&cursor);
      more = wrong ? ts_tree_cursor_goto_first_child(&cursor) : ts_tree_cursor_goto_next_sibling(&cursor);
    }
    PUSH(copier.tree.errors, span_of(&copier, innermost));
  }
  mark_docstrings(&copier.tree);
  ts_tree_delete(parsed);
  ts_parser_delete(parser);
  free(source);
  return copier.tree;
}

static bool has_named_function(const Tree *tree) {
  for (const Node *node = tree->nodes; node < tree->end; node++)
    if (is(node, FUNCTION) && is_function(node)) return true;
  return false;
}

// Some grammars require the last line to end.
Tree tree_parse_copy(Text text, const char *copy) { return parse_between("", text, copy, "\n"); }

Tree tree_parse(Text text) {
  roles_load();
  Tree plain = parse_with_rewrites(tree_parse_copy(text, text.bytes));
  if (!plain.errors.count || !table.class_opening) return plain;
  Tree wrapped = parse_between(table.class_opening, text, text.bytes, table.class_closing);
  bool better = !wrapped.errors.count || (!has_named_function(&plain) && has_named_function(&wrapped));
  return better ? wrapped : plain;
}
