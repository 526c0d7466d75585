#include "c_text.h"

#include <ctype.h>
#include <string.h>

bool is_word_byte(char c) { return isalnum((unsigned char)c) || c == '_'; }

Text word_at(const char *text) {
  Text word = {text, 0};
  while (is_word_byte(text[word.length])) word.length++;
  return word;
}

Span logical_line(Text copy, uint32_t start) {
  uint32_t end = start;
  while (end < copy.length && (copy.bytes[end] != '\n' || (end > start && copy.bytes[end - 1] == '\\'))) end++;
  return (Span){start, end};
}

Text directive_of(const char *line) {
  line += strspn(line, " \t");
  if (*line != '#') return text_of("");
  return word_at(line + 1 + strspn(line + 1, " \t"));
}

uint32_t after_literal(const char *copy, uint32_t start) {
  char quote = copy[start];
  if (quote != '"' && quote != '\'') return start + 1;
  for (uint32_t i = start + 1; copy[i] && copy[i] != '\n'; i++) {
    if (copy[i] == quote) return i + 1;
    if (copy[i] == '\\' && copy[i + 1]) i++;
  }
  return start + 1;
}
