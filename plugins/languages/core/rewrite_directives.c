// Rewrites the directives of C that the grammar rejects: those with comments, and conditionals that cut through a
// statement.
#include <stdlib.h>
#include <string.h>

#include "c_text.h"
#include "rewrites.h"

// The code of some lines, without their directives.
typedef struct {
  int open_brackets;
  Text first_word;
  char last_mark;
} Code;

static Code code_in(Text copy, Span lines) {
  Code code = {0};
  for (Span line = {lines.start, 0}; line.start < lines.end; line.start = line.end + 1) {
    line = logical_line(copy, line.start);
    if (directive_of(copy.bytes + line.start).length) continue;
    for (uint32_t i = line.start; i < line.end; i = after_literal(copy.bytes, i)) {
      char mark = copy.bytes[i];
      if (is_space(mark)) continue;
      if (!code.last_mark) code.first_word = word_at(copy.bytes + i);
      if (mark == '{' || mark == '(') code.open_brackets++;
      if (mark == '}' || mark == ')') code.open_brackets--;
      code.last_mark = mark;
    }
  }
  return code;
}

// The lines of a conditional's directives: the first, the second and the last. The last two may be the same.
typedef struct {
  Span opening, second, closing;
  char mark_before;
} Conditional;

// Keeps one branch of a conditional that is not made of whole statements, and none of its directives.
static void flatten(char *copy, uint32_t length, Conditional conditional) {
  Text text = {copy, length};
  Span first_branch = {conditional.opening.end + 1, conditional.second.start};
  Code code = code_in(text, first_branch);
  bool starts_statement = strchr(";{}:", conditional.mark_before) && !text_is(code.first_word, "else");
  bool is_whole = starts_statement && code.open_brackets == 0 && strchr(";}", code.last_mark);
  if (is_whole || !code.last_mark) return;
  Text opening = {copy + conditional.opening.start, conditional.opening.end - conditional.opening.start};
  if (text_ends(opening, "if 0")) {
    blank(copy, (Span){conditional.opening.start, conditional.second.end});
    blank(copy, conditional.closing);
  } else {
    blank(copy, conditional.opening);
    blank(copy, (Span){conditional.second.start, conditional.closing.end});
  }
}

static void flatten_conditionals(char *copy, uint32_t length) {
  enum { MOST_NESTED = 32 };
  Conditional open[MOST_NESTED];
  uint32_t depth = 0;
  char last_mark = ';';
  for (Span line = {0}; line.start < length; line.start = line.end + 1) {
    line = logical_line((Text){copy, length}, line.start);
    Text directive = directive_of(copy + line.start);
    bool is_closing = text_is(directive, "endif");
    if (!directive.length) {
      char mark = code_in((Text){copy, length}, line).last_mark;
      if (mark) last_mark = mark;
    } else if (text_starts(directive, "if")) {
      if (depth == MOST_NESTED) return;
      open[depth] = (Conditional){.opening = line, .mark_before = last_mark};
      depth++;
    } else if (depth > 0 && (is_closing || text_starts(directive, "el"))) {
      Conditional *conditional = &open[depth - 1];
      if (!conditional->second.end) conditional->second = line;
      if (!is_closing) continue;
      conditional->closing = line;
      flatten(copy, length, *conditional);
      depth--;
    }
  }
}

// The grammar takes no spaces at the end of an #include.
static void end_lines_early(char *copy, uint32_t length) {
  for (uint32_t i = length; i > 1; i--)
    if (copy[i - 1] == '\n' && copy[i - 2] == ' ' && (i == 2 || copy[i - 3] != '\\')) copy[i - 2] = '\n';
}

// The grammar ends a directive at a comment, and the preprocessor does not.
static char *without_comments(const Rewriting *rewriting, Spans comments) {
  char *copy = next_copy(rewriting);
  for (uint32_t i = 0; i < comments.count; i++)
    memset(copy + comments.items[i].start, ' ', comments.items[i].end - comments.items[i].start);
  end_lines_early(copy, rewriting->best.text.length);
  return copy;
}

void rewrite_directives(Rewriting *rewriting) {
  Spans comments = rewriting->best.comments;
  if (!try_copy(rewriting, without_comments(rewriting, comments))) {
    // Later rewrites start from that copy all the same, so that no word of a comment is taken for a macro.
    char *copy = without_comments(rewriting, comments);
    free(rewriting->copy);
    rewriting->copy = copy;
  }
  if (!rewriting->best.errors.count) return;
  char *copy = next_copy(rewriting);
  flatten_conditionals(copy, rewriting->best.text.length);
  try_copy(rewriting, copy);
}
