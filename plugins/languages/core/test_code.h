// Test code that stands among other code. Each language's tests.h says what counts.
#ifndef BUGMAP_TEST_CODE_H
#define BUGMAP_TEST_CODE_H

#include "tree.h"

// The spans are in order, and lie apart.
Spans find_tests(const Tree *tree);

// Reports whether span shares a byte with one of the spans from find_tests or, if it is empty, lies inside one.
bool touches_tests(Spans tests, Span span);

// The rest is for the languages' rules.

bool names_hold(const Names *names, Text name);

// The last word of a name such as a.b.c or a::b. It is empty for NULL.
Text last_word(const Tree *tree, const Node *name);

#endif
