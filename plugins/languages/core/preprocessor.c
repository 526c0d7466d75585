// Rewrites what the C preprocessor would have taken away: conditionals that cut through a statement, and macros that
// stand for an attribute or for nothing.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "rewrites.h"

static bool is_word_byte(char c) { return isalnum((unsigned char)c) || c == '_'; }

static Text word_at(const char *text) {
  Text word = {text, 0};
  while (is_word_byte(text[word.length])) word.length++;
  return word;
}

// Gives the line that starts at an offset, with those that backslashes join to it.
static Span logical_line(Text copy, uint32_t start) {
  uint32_t end = start;
  while (end < copy.length && (copy.bytes[end] != '\n' || (end > start && copy.bytes[end - 1] == '\\'))) end++;
  return (Span){start, end};
}

// Gives the name of a line's directive, which is empty if it has none.
static Text directive_of(const char *line) {
  line += strspn(line, " \t");
  if (*line != '#') return text_of("");
  return word_at(line + 1 + strspn(line + 1, " \t"));
}

typedef struct {
  int open_brackets; // in its first branch
  char last_mark;    // of its first branch
  bool past_first_branch;
} Conditional;

// Two branches can both stay only if the first is made of whole statements.
static bool keeps_only_first_branch(Conditional conditional) {
  return conditional.open_brackets != 0 || !strchr(";},", conditional.last_mark);
}

static void count_brackets(Conditional *conditional, const char *copy, Span line) {
  for (uint32_t i = line.start; i < line.end; i++) {
    bool is_quoted = i > 0 && copy[i - 1] == '\'' && copy[i + 1] == '\'';
    if (!is_quoted && (copy[i] == '{' || copy[i] == '(')) conditional->open_brackets++;
    if (!is_quoted && (copy[i] == '}' || copy[i] == ')')) conditional->open_brackets--;
    if (!is_space(copy[i])) conditional->last_mark = copy[i];
  }
}

// Takes out the directives of all conditionals, and the later branches of those that need it.
static void flatten_conditionals(char *copy, uint32_t length) {
  enum { MOST_NESTED = 32 };
  Conditional open[MOST_NESTED];
  uint32_t depth = 0;
  for (Span line = {0}; line.start < length; line.start = line.end + 1) {
    line = logical_line((Text){copy, length}, line.start);
    Text directive = directive_of(copy + line.start);
    bool is_dropped = true;
    if (text_starts(directive, "if")) {
      if (depth == MOST_NESTED) return;
      open[depth] = (Conditional){.last_mark = ';'};
      depth++;
    } else if (depth > 0 && text_starts(directive, "el")) {
      open[depth - 1].past_first_branch = true;
    } else if (depth > 0 && text_is(directive, "endif")) {
      depth--;
    } else {
      is_dropped = false;
      for (uint32_t i = 0; i < depth; i++) is_dropped |= open[i].past_first_branch && keeps_only_first_branch(open[i]);
    }
    if (is_dropped) blank(copy, line);
    for (uint32_t i = 0; i < depth && !directive.length; i++)
      if (!open[i].past_first_branch) count_brackets(&open[i], copy, line);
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

// Macros are written like WINAPI, Q_OBJECT or PRId64.
static bool looks_like_macro(Text word) {
  uint32_t capitals = 0, small_letters = 0;
  for (uint32_t i = 0; i < word.length; i++) {
    if (isupper((unsigned char)word.bytes[i])) capitals++;
    if (islower((unsigned char)word.bytes[i])) small_letters++;
  }
  bool is_in_capitals = capitals >= 3 && small_letters == 0 && !isdigit((unsigned char)word.bytes[0]);
  return (is_in_capitals && !text_is(word, "NULL")) || (text_starts(word, "PRI") && word.length > 3);
}

// Gives the words that look like macros in some lines, but for those of directives and strings.
static Spans macros_in(Text copy, Span lines) {
  Spans macros = {0};
  for (Span line = {lines.start, 0}; line.start < lines.end; line.start = line.end + 1) {
    line = logical_line(copy, line.start);
    if (directive_of(copy.bytes + line.start).length) continue;
    bool is_in_string = false;
    for (uint32_t i = line.start; i < line.end;) {
      Text word = word_at(copy.bytes + i);
      if (!is_in_string && looks_like_macro(word)) PUSH(macros, (Span){i, i + word.length});
      if (copy.bytes[i] == '"' && copy.bytes[i + 1] != '\'') is_in_string = !is_in_string;
      if (copy.bytes[i] == '\\') i++;
      i += word.length ? word.length : 1;
    }
  }
  return macros;
}

// Gives the parentheses that follow a macro at once, or an empty span.
static Span arguments_after(const char *copy, Span macro) {
  enum { MOST_BYTES = 1000 };
  int depth = 0;
  for (uint32_t i = macro.end; copy[macro.end] == '(' && copy[i] && i < macro.end + MOST_BYTES; i++) {
    if (copy[i] == '(') depth++;
    if (copy[i] == ')') depth--;
    if (depth == 0) return (Span){macro.end, i + 1};
  }
  return (Span){macro.end, macro.end};
}

// Takes out a macro's arguments wherever it is used, and its name too unless that may stand for a type or a value.
static bool try_without(Rewriting *rewriting, Spans uses, Text name, bool keeps_name) {
  char *copy = next_copy(rewriting);
  for (uint32_t i = 0; i < uses.count; i++) {
    Span use = uses.items[i];
    if (!text_equal((Text){copy + use.start, use.end - use.start}, name)) continue;
    blank(copy, arguments_after(copy, use));
    if (!keeps_name) blank(copy, use);
  }
  return try_copy(rewriting, copy);
}

typedef struct {
  Text name;
  uint32_t uses_near_faults;
} Macro;

// Gives the name that is most often near a fault, of those not yet tried. It is empty if there is none.
static Text next_macro(const Rewriting *rewriting, Names tried) {
  enum { MOST_NAMES = 200 };
  ARRAY(Macro) macros = {0};
  for (uint32_t i = 0; i < tried.count; i++) PUSH(macros, (Macro){tried.items[i], 0});
  Macro best = {text_of(""), 0};
  Spans lines = lines_near_faults(&rewriting->best);
  for (uint32_t l = 0; l < lines.count; l++) {
    Spans uses = macros_in((Text){rewriting->copy, rewriting->best.text.length}, lines.items[l]);
    for (uint32_t u = 0; u < uses.count && macros.count < MOST_NAMES; u++) {
      Text name = text_at(&rewriting->best, uses.items[u]);
      uint32_t m = 0;
      while (m < macros.count && !text_equal(macros.items[m].name, name)) m++;
      if (m < tried.count) continue;
      if (m == macros.count) PUSH(macros, (Macro){name, 0});
      macros.items[m].uses_near_faults++;
      if (macros.items[m].uses_near_faults > best.uses_near_faults) best = macros.items[m];
    }
    free(uses.items);
  }
  free(lines.items);
  free(macros.items);
  return best.name;
}

void rewrite_macros(Rewriting *rewriting) {
  enum { PARSES_FOR_LATER = 3 };
  uint32_t length = rewriting->best.text.length;
  Spans uses = macros_in((Text){rewriting->copy, length}, (Span){0, length});
  Names tried = {0};
  while (rewriting->parses_left > PARSES_FOR_LATER) {
    Text name = next_macro(rewriting, tried);
    if (!name.length) return;
    PUSH(tried, name);
    try_without(rewriting, uses, name, true);
    try_without(rewriting, uses, name, false);
  }
}
