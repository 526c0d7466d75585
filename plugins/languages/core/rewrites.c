// Applies a table's rewrites around the faults of a parse.
#include "rewrites.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

// Rewriting parses at most so many bytes in all. Recovering from an error takes as long as parsing many.
enum { MOST_BYTES = 3 << 19, BYTES_PER_COST = 200 };

static bool is_fault(const Node *node) { return node->broken || is(node, MISREAD); }

// Counts the errors, and the pieces of text in them that the parser could not put together.
static uint32_t cost_of(const Tree *tree) {
  uint32_t cost = tree->errors.count;
  for (const Node *node = tree->nodes; node < tree->end; node++) {
    if (node->parent && node->parent->broken) cost++;
    if (is(node, MISREAD)) cost++;
  }
  return cost;
}

static uint64_t work_of(const Tree *tree) { return tree->text.length + (uint64_t)BYTES_PER_COST * cost_of(tree); }

bool should_go_on(const Rewriting *rewriting) {
  return cost_of(&rewriting->best) > 0 && work_of(&rewriting->best) <= rewriting->work_left;
}

char *next_copy(const Rewriting *rewriting) {
  uint32_t length = rewriting->best.text.length;
  return memcpy(zeroed(length + 1, 1), rewriting->copy, length);
}

bool try_copy(Rewriting *rewriting, char *copy) {
  Text text = rewriting->best.text;
  if (!should_go_on(rewriting) || memcmp(copy, rewriting->copy, text.length) == 0) {
    free(copy);
    return false;
  }
  rewriting->work_left -= work_of(&rewriting->best);
  Tree tree = tree_parse_copy(text, copy);
  if (cost_of(&tree) >= cost_of(&rewriting->best)) {
    free(tree.nodes);
    free(copy);
    return false;
  }
  free(rewriting->best.nodes);
  free(rewriting->copy);
  rewriting->best = tree;
  rewriting->copy = copy;
  return true;
}

static uint32_t line_start(Text text, uint32_t offset) {
  while (offset > 0 && text.bytes[offset - 1] != '\n') offset--;
  return offset;
}

Spans lines_near_faults(const Tree *tree) {
  enum { LINES_BEFORE = 4 };
  Spans faults = {0};
  for (uint32_t i = 0; i < tree->errors.count; i++) PUSH(faults, tree->errors.items[i]);
  for (const Node *node = tree->nodes; node < tree->end; node++)
    if (is_fault(node)) PUSH(faults, node->span);
  SORT_BY_SPAN(faults);

  Spans lines = {0};
  for (uint32_t i = 0; i < faults.count; i++) {
    Span near = faults.items[i];
    Span *last = lines.count ? &lines.items[lines.count - 1] : NULL;
    if (last && near.end <= last->end) continue;
    near.start = line_start(tree->text, near.start);
    for (int line = 0; line < LINES_BEFORE && near.start > 0; line++) near.start = line_start(tree->text, near.start - 1);
    while (near.end < tree->text.length && tree->text.bytes[near.end] != '\n') near.end++;
    if (last && near.start <= last->end) {
      last->end = near.end;
    } else {
      PUSH(lines, near);
    }
  }
  free(faults.items);
  return lines;
}

void blank(char *copy, Span span) {
  for (uint32_t i = span.start; i < span.end; i++)
    if (copy[i] != '\n') copy[i] = ' ';
}

// Rewrites each match in some lines, with the newline after them.
static void rewrite_lines(const Rewrite *rewrite, const regex_t *pattern, char *copy, Span lines) {
  uint32_t end = copy[lines.end] ? lines.end + 1 : lines.end;
  char after = copy[end];
  copy[end] = 0;
  regmatch_t groups[8];
  for (uint32_t from = lines.start; from < end;) {
    int flags = from == lines.start || copy[from - 1] == '\n' ? 0 : REG_NOTBOL;
    if (regexec(pattern, copy + from, rewrite->group + 1, groups, flags) != 0) break;
    regmatch_t group = groups[rewrite->group];
    memset(copy + from + group.rm_so, ' ', group.rm_eo - group.rm_so);
    memcpy(copy + from + group.rm_so, rewrite->replacement, strlen(rewrite->replacement));
    from += group.rm_eo;
  }
  copy[end] = after;
}

static bool try_rewrite(Rewriting *rewriting, const Rewrite *rewrite) {
  regex_t pattern;
  if (regcomp(&pattern, rewrite->pattern, REG_EXTENDED | REG_NEWLINE) != 0)
    fail("a rewrite has a wrong pattern: ", text_of(rewrite->pattern));
  char *copy = next_copy(rewriting);
  Spans lines = lines_near_faults(&rewriting->best);
  for (uint32_t i = 0; i < lines.count; i++) rewrite_lines(rewrite, &pattern, copy, lines.items[i]);
  free(lines.items);
  regfree(&pattern);
  return try_copy(rewriting, copy);
}

// One fault often hides the next, so the rewrites are tried until none helps.
static void try_rewrites(Rewriting *rewriting) {
  for (bool helped = true; helped;) {
    helped = false;
    for (const Rewrite *rewrite = table.rewrites; rewrite && rewrite->pattern && should_go_on(rewriting); rewrite++)
      helped |= try_rewrite(rewriting, rewrite);
  }
}

Tree parse_with_rewrites(Tree plain) {
  uint32_t length = plain.text.length;
  Rewriting rewriting = {.best = plain, .work_left = MOST_BYTES};
  if (!should_go_on(&rewriting)) return plain;
  rewriting.copy = memcpy(zeroed(length + 1, 1), plain.text.bytes, length);
  if (!table.has_preprocessor) {
    try_rewrites(&rewriting);
    return rewriting.best;
  }
  rewrite_directives(&rewriting);
  try_rewrites(&rewriting);
  rewrite_macros(&rewriting);
  try_rewrites(&rewriting);
  rewriting.best.comments = plain.comments; // the copy may have lost them
  return rewriting.best;
}
