// Valid code that a grammar rejects is parsed from a rewritten copy. Each rewrite keeps the text's length, so every span
// is one of the real text, and is kept only if the copy then parses better.
#ifndef BUGMAP_REWRITES_H
#define BUGMAP_REWRITES_H

#include "tree.h"

typedef struct {
  Tree best;
  char *copy;         // what the parser saw for best, with a NUL after it
  uint32_t work_left; // in bytes to parse
} Rewriting;

// Gives the best tree that rewrites lead to, which may be the one given.
Tree parse_with_rewrites(Tree plain);

// Reports whether the best tree has a fault, and work is left for another parse.
bool should_go_on(const Rewriting *rewriting);
// Gives a new copy to change, and to hand to try_copy.
char *next_copy(const Rewriting *rewriting);
// Parses a copy, and keeps it if it has fewer faults. It frees the copy that it does not keep.
bool try_copy(Rewriting *rewriting, char *copy);

// The whole lines that the best tree's faults are on, and a few before each, in order.
Spans lines_near_faults(const Tree *tree);
// Overwrites a span with spaces, but for its newlines.
void blank(char *copy, Span span);

// These are for the C preprocessor.
void rewrite_directives(Rewriting *rewriting);
void rewrite_macros(Rewriting *rewriting);

#endif
