// Lists the small edits that lie wholly inside a span. Each edit_*.c file knows one family of them.
#ifndef BUGMAP_EDITS_H
#define BUGMAP_EDITS_H

#include "scope.h"

typedef struct {
  Span span;
  Text replacement;
  const char *kind;
} Edit;

typedef struct {
  ARRAY(Edit) list;
  bool truncated;
} Edits;

Edits find_edits(const Tree *tree, Span within, uint32_t limit);

typedef struct {
  const Tree *tree;
  Scopes *scopes;
  Span within;
  Spans tests; // no edit touches these
  uint32_t limit;
  Edits edits;
  uint32_t *seen; // a hash table of 1 + indexes into the list, to offer nothing twice
  uint32_t seen_slots;
} Editor;

void edit_operators(Editor *editor, const Node *node);
void edit_values(Editor *editor, const Node *node);
void edit_calls(Editor *editor, const Node *node);
void edit_statement(Editor *editor, const Node *node);

void edit_additions(Editor *editor, const Node *node);
void edit_borrowing(Editor *editor, const Node *node);
void edit_conditions(Editor *editor, const Node *node);
void edit_grouping(Editor *editor, const Node *node);
void edit_keywords(Editor *editor, const Node *node);
void edit_lists(Editor *editor, const Node *node);
void edit_literals(Editor *editor, const Node *node);
void edit_order(Editor *editor, const Node *node);
void edit_repeats(Editor *editor, const Node *node);

// Offers to replace span with the pieces of Text that follow, joined.
#define OFFER(editor, kind, span, ...) \
  offer(editor, kind, span, (Text[]){__VA_ARGS__}, sizeof((Text[]){__VA_ARGS__}) / sizeof(Text))
void offer(Editor *editor, const char *kind, Span span, const Text *pieces, size_t count);

// Offers each other word of the groups that hold node's text. Semicolons part the groups, and commas the words.
void offer_siblings(Editor *editor, const char *kind, const Node *node, const char *groups);

static inline Text source_of(const Editor *editor, const Node *node) { return text_at(editor->tree, node->span); }
static inline Text text_if(bool wanted, const char *string) { return text_of(wanted ? string : ""); }
static inline bool is_term(const Node *node) {
  return has_any(node, ROLE(TERM) | ROLE(VARIABLE) | ROLE(CALL) | ROLE(MEMBER));
}
// Reports whether node needs no parentheses as an operand.
static inline bool is_tight(const Node *node) {
  return is_term(node) || has_any(node, ROLE(PARENS) | ROLE(NUMBER) | ROLE(STRING));
}

#endif
