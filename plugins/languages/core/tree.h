// The parsed text as one array of nodes in source order, parents first, without the comments.
// Passes over it are loops, so no depth of nesting can overflow the stack.
#ifndef BUGMAP_TREE_H
#define BUGMAP_TREE_H

#include "roles.h"

typedef struct Node {
  Span span; // never ends in white space or a comment
  Roles roles;
  struct Node *parent, *first, *last, *previous, *next;
  TSSymbol symbol;
  bool named;
  bool broken;    // an ERROR node
  bool part;      // a part of a compound node, or a child of a sequence: where a statement stands
  bool docstring; // the statement that is one
} Node;

typedef struct Tree {
  Text text;
  Node *nodes, *end; // nodes[0] is the root
  Spans comments, errors;
} Tree;

#define CALLABLE (ROLE(FUNCTION) | ROLE(LAMBDA))
#define COMPOUND (CALLABLE | ROLE(TYPE) | ROLE(BRANCH) | ROLE(LOOP) | ROLE(ARM) | ROLE(LABEL) | ROLE(ENCLOSURE))

#define FOR_CHILDREN(child, node) for (const Node *child = (node)->first; child; child = child->next)

// Parses text, which may be a lone method, or wrong.
Tree tree_parse(Text text);
// Parses a copy of the same length in place of text.
Tree tree_parse_copy(Text text, const char *copy);

// These take NULL for a node, and give NULL or false where there is no answer.
static inline bool has_any(const Node *node, Roles roles) { return node && (node->roles & roles); }
static inline bool is(const Node *node, Role role) { return has_any(node, ROLE(role)); }
const Node *child_with(const Node *node, Role role);
const Node *first_part(const Node *node);
const Node *last_named(const Node *node);
const Node *only_named(const Node *node);
bool is_function(const Node *node);
// These two take the grammar's names for named nodes, parted by commas.
bool has_type(const Node *node, const char *types);
const Node *child_of_type(const Node *node, const char *types);

// The node that follows all of node's descendants in the array; tree->end if none does.
const Node *after(const Tree *tree, const Node *node);

static inline uint32_t index_of(const Tree *tree, const Node *node) { return node - tree->nodes; }
static inline Text text_at(const Tree *tree, Span span) {
  return (Text){tree->text.bytes + span.start, span.end - span.start};
}
// Reports whether node is spelt as one of the words of a list parted by commas.
static inline bool spelt(const Tree *tree, const Node *node, const char *words) {
  return node && text_among(text_at(tree, node->span), words);
}

#endif
