// Which variables are in scope where. It errs towards leaving a name out.
#ifndef BUGMAP_SCOPE_H
#define BUGMAP_SCOPE_H

#include "tree.h"

typedef struct Scopes Scopes;

Scopes *scopes_of(const Tree *tree);

// Reports whether node is, or is in, a pattern that declares.
bool declares(const Scopes *scopes, const Node *node);

// Reports whether a variable spelt like node is in scope where node stands.
bool in_scope(const Scopes *scopes, const Node *node);
bool in_scope_at(const Scopes *scopes, const Node *node, const Node *use);

// The other variables in scope at use, innermost and latest first. Inside a function, those declared outside all
// functions are given only if the function mentions them: a file may have thousands. The next call reuses the array.
Names other_variables(Scopes *scopes, const Node *use);

// The outermost function around node, or NULL.
const Node *outermost_function(const Scopes *scopes, const Node *node);

#endif
