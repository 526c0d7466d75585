// Takes out the macros of C that stand for an attribute or for nothing, which the grammar rejects.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "c_text.h"
#include "rewrites.h"

// Macros are written like WINAPI, Q_OBJECT, __init, _In_ or PRId64.
static bool looks_like_macro(Text word) {
  uint32_t capitals = 0, small_letters = 0;
  for (uint32_t i = 0; i < word.length; i++) {
    if (isupper((unsigned char)word.bytes[i])) capitals++;
    if (islower((unsigned char)word.bytes[i])) small_letters++;
  }
  bool is_in_capitals = capitals >= 3 && small_letters == 0 && !isdigit((unsigned char)word.bytes[0]);
  bool is_reserved = text_starts(word, "__") != (text_starts(word, "_") && text_ends(word, "_"));
  return (is_in_capitals && !text_is(word, "NULL")) || is_reserved || (text_starts(word, "PRI") && word.length > 3);
}

// Gives the words that look like macros in some lines, but for those of directives and strings.
static Spans macros_in(Text copy, Span lines) {
  Spans macros = {0};
  for (Span line = {lines.start, 0}; line.start < lines.end; line.start = line.end + 1) {
    line = logical_line(copy, line.start);
    if (directive_of(copy.bytes + line.start).length) continue;
    for (uint32_t i = line.start; i < line.end;) {
      Text word = word_at(copy.bytes + i);
      if (looks_like_macro(word)) PUSH(macros, (Span){i, i + word.length});
      i = word.length ? i + word.length : after_literal(copy.bytes, i);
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

static char mark_before(const char *copy, uint32_t offset) {
  while (offset > 0 && is_space(copy[offset - 1])) offset--;
  return offset > 0 ? copy[offset - 1] : ';';
}

static char mark_after(const char *copy, uint32_t offset) { return copy[offset + strspn(copy + offset, " \t\n")]; }

// Matches a use such as TEST(a, b) {, which stands for the head of a function.
static bool defines_function(const char *copy, Span use, Span arguments) {
  return arguments.end > arguments.start && mark_after(copy, arguments.end) == '{' && mark_before(copy, use.start) != ')';
}

// Matches a use that is a value or a whole statement. Without it, a real error beside it would be hidden.
static bool is_needed(const char *copy, Span use, Span arguments) {
  char before = mark_before(copy, use.start), after = mark_after(copy, arguments.end);
  bool is_statement = strchr(";{}", before) && after == ';';
  bool is_argument = strchr("(,", before) && (strchr(",)", after) || looks_like_macro(word_at(copy + use.end + strspn(copy + use.end, " "))));
  return is_statement || is_argument || strchr("=+-/|?<!", before) || strchr("+-/|?)", after);
}

static bool holds_type(const char *copy, Span arguments) {
  for (uint32_t i = arguments.start; i < arguments.end; i++) {
    bool starts_word = !is_word_byte(copy[i - 1]);
    if (starts_word && text_among(word_at(copy + i), "bool,char,const,double,float,int,long,unsigned,void")) return true;
    if (copy[i] == '*' && strchr(",)", mark_after(copy, i + 1))) return true;
  }
  return false;
}

// Takes out a macro wherever it is used, or only its arguments where those hold a type.
static void try_without(Rewriting *rewriting, Spans uses, Text name, bool keeps_name) {
  char *copy = next_copy(rewriting);
  for (uint32_t i = 0; i < uses.count; i++) {
    Span use = uses.items[i];
    if (!text_equal((Text){copy + use.start, use.end - use.start}, name)) continue;
    Span arguments = arguments_after(copy, use);
    if (defines_function(copy, use, arguments)) continue;
    if (keeps_name && holds_type(copy, arguments)) blank(copy, arguments);
    if (!keeps_name && !is_needed(copy, use, arguments)) blank(copy, (Span){use.start, arguments.end});
  }
  try_copy(rewriting, copy);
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
  enum { MOST_MACROS = 30 };
  uint32_t length = rewriting->best.text.length;
  Spans uses = macros_in((Text){rewriting->copy, length}, (Span){0, length});
  Names tried = {0};
  while (should_go_on(rewriting) && tried.count < MOST_MACROS) {
    Text name = next_macro(rewriting, tried);
    if (!name.length) return;
    PUSH(tried, name);
    try_without(rewriting, uses, name, true);
    try_without(rewriting, uses, name, false);
  }
}
