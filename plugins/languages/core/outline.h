// The functions, statements and basic blocks of a tree, as plugins/sdk defines them.
#ifndef BUGMAP_OUTLINE_H
#define BUGMAP_OUTLINE_H

#include "tree.h"

typedef struct {
  Span span, signature, body;
  Text name, owner;
  const char *kind;
} Function;

typedef struct {
  Span span;
  const char *kind;
} Statement;

typedef ARRAY(Function) Functions;

typedef struct {
  ARRAY(Statement) statements;
  Spans blocks, docstrings;
} Flow;

Functions find_functions(const Tree *tree);
Flow find_flow(const Tree *tree);

// What precedes the first part of a compound node, from the start of its wrappers, without an opening brace.
Span header_of(const Tree *tree, const Node *node);

#endif
