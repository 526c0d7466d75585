// Finds statements and gathers them into basic blocks.
//
// A region is a stretch that control enters at its top: a body, an arm, the inside of an expression. Each has at
// most one open block, which the region's next statement joins.
#include "outline.h"

typedef struct {
  uint32_t region;     // the index of the node that begins this node's region
  uint32_t open_block; // where a region begins: 1 + the index of its open block, or 0
  const Node *simple;  // the simple statement that this node is, or is an expression of
  uint32_t statement;  // of a simple statement: its index
  bool in_function;
  bool stands_in; // takes the place of a statement that is only a shell around it
} Place;

typedef struct {
  const Tree *tree;
  Place *places; // one for each node
  Flow flow;
} Walk;

static Place *place_of(const Walk *walk, const Node *node) { return &walk->places[index_of(walk->tree, node)]; }

static uint32_t *open_block(const Walk *walk, const Node *node) {
  return &walk->places[place_of(walk, node)->region].open_block;
}

static void close_block(Walk *walk, const Node *node) { *open_block(walk, node) = 0; }

static void join_block(Walk *walk, const Node *node, Span span) {
  if (span.start == span.end) return;
  uint32_t *open = open_block(walk, node);
  if (*open) {
    walk->flow.blocks.items[*open - 1].end = span.end;
  } else {
    PUSH(walk->flow.blocks, span);
    *open = walk->flow.blocks.count;
  }
}

static void add_statement(Walk *walk, Span span, const char *kind) {
  if (span.start < span.end) PUSH(walk->flow.statements, (Statement){span, kind});
}

static void add_to_block(Walk *walk, const Node *node, Span span, const char *kind) {
  add_statement(walk, span, kind);
  join_block(walk, node, span);
}

static void locate(Walk *walk, const Node *node) {
  Place *place = place_of(walk, node);
  const Place *above = place_of(walk, node->parent);
  Roles dividing = CALLABLE | ROLE(TYPE) | ROLE(BRANCH) | ROLE(LOOP);
  bool begins = is(node, ARM) || has_any(node->parent, dividing) || above->simple == node->parent;
  place->region = begins ? index_of(walk->tree, node) : above->region;
  place->in_function = above->in_function || has_any(node->parent, CALLABLE);
  place->simple = has_any(node->parent, CALLABLE) ? NULL : above->simple;
}

static bool is_definition(const Node *node) {
  while (is(node, WRAPPER)) node = last_named(node);
  return has_any(node, ROLE(FUNCTION) | ROLE(TYPE)) && first_part(node);
}

// The node that a statement is only a shell for: a decorated definition, an `if` that the grammar calls an expression.
static const Node *shell_for(const Node *node) {
  if (is(node, WRAPPER)) return is_definition(node) ? last_named(node) : NULL;
  if (has_any(node, COMPOUND | ROLE(SEQUENCE))) return NULL;
  const Node *inner = only_named(node);
  Roles flowing = ROLE(BRANCH) | ROLE(LOOP) | ROLE(SEQUENCE) | ROLE(ENCLOSURE);
  return has_any(inner, flowing) && inner == node->first ? inner : NULL;
}

static void visit_definition(Walk *walk, const Node *node) {
  Span header = header_of(walk->tree, node);
  add_statement(walk, header, "definition");
  // Inside a function a definition is one more step. Outside, it parts the code before it from the code after.
  if (place_of(walk, node)->in_function)
    join_block(walk, node, (Span){header.start, node->span.end});
  else
    close_block(walk, node);
}

static void visit_loop(Walk *walk, const Node *node) {
  const Node *body = first_part(node);
  bool test_follows = is(node, TESTS_LAST) && body && body->next;
  close_block(walk, node);
  add_to_block(walk, node, test_follows ? (Span){body->next->span.start, node->span.end} : header_of(walk->tree, node),
               "loop");
  close_block(walk, node);
}

static void visit_simple(Walk *walk, const Node *node) {
  bool exits = is(node, EXIT) || is(only_named(node), EXIT);
  place_of(walk, node)->simple = node;
  place_of(walk, node)->statement = walk->flow.statements.count;
  add_to_block(walk, node, node->span, exits ? "exit" : "simple");
  if (exits) close_block(walk, node);
}

static void visit_statement(Walk *walk, const Node *node) {
  const Node *inner = shell_for(node);
  if (node->docstring) {
    PUSH(walk->flow.docstrings, node->span);
  } else if (inner) {
    place_of(walk, inner)->stands_in = true;
  } else if (is(node, SEQUENCE) && !has_any(node, COMPOUND & ~ROLE(TYPE))) {
    // Only its children are statements.
  } else if (is_definition(node)) {
    visit_definition(walk, node);
  } else if (is(node, LOOP)) {
    visit_loop(walk, node);
  } else if (is(node, BRANCH)) {
    add_to_block(walk, node, header_of(walk->tree, node), "branch");
    close_block(walk, node);
  } else if (is(node, ARM)) {
    close_block(walk, node->parent);
    add_to_block(walk, node, header_of(walk->tree, node), "case");
  } else if (has_any(node, ROLE(LABEL) | ROLE(ENCLOSURE))) {
    if (is(node, LABEL)) close_block(walk, node);
    add_to_block(walk, node, header_of(walk->tree, node), "simple");
  } else {
    visit_simple(walk, node);
  }
}

// Control flow inside an expression makes its whole statement the test that closes the block.
static void visit_expression(Walk *walk, const Node *node) {
  const Node *simple = place_of(walk, node)->simple;
  if (!simple || !has_any(node, ROLE(BRANCH) | ROLE(LOOP) | ROLE(ARM))) return;
  Statement *statement = &walk->flow.statements.items[place_of(walk, simple)->statement];
  if (text_is(text_of(statement->kind), "simple")) statement->kind = "branch";
  close_block(walk, simple);
}

Flow find_flow(const Tree *tree) {
  Walk walk = {.tree = tree, .places = zeroed(tree->end - tree->nodes, sizeof(Place))};
  for (const Node *node = tree->nodes + 1; node < tree->end; node++) {
    locate(&walk, node);
    if (node->part || place_of(&walk, node)->stands_in)
      visit_statement(&walk, node);
    else
      visit_expression(&walk, node);
  }
  // A test that follows its loop's body was met before it.
  SORT_BY_SPAN(walk.flow.statements);
  SORT_BY_SPAN(walk.flow.blocks);
  return walk.flow;
}
