// Words, literals and directives in the text of C, which ends in a NUL.
#ifndef BUGMAP_C_TEXT_H
#define BUGMAP_C_TEXT_H

#include "base.h"

bool is_word_byte(char c);
// The word that a text starts with, which may be empty.
Text word_at(const char *text);
// The line that starts at an offset, with those that backslashes join to it.
Span logical_line(Text copy, uint32_t start);
// The name of a line's directive, which is empty if it has none.
Text directive_of(const char *line);
// The offset after the string or character that starts at one, or else after that byte.
uint32_t after_literal(const char *copy, uint32_t start);

#endif
