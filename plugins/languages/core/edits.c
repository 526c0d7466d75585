#include "edits.h"

#include <stdlib.h>
#include <string.h>

#include "test_code.h"

static bool is_word_byte(unsigned char c) {
  return c == '_' || c >= 0x80 || (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z');
}

// Reports whether two bytes that an edit brings together could be read as one token: a--b, returnx, a/*p.
static bool would_fuse(char left, char right) {
  if (is_word_byte(left) && is_word_byte(right)) return true;
  return left && right && ((left == right && strchr("+-&|<>/*", left)) || (left == '/' && right == '*') ||
                           (left == '<' && right == '-'));
}

static Text join(const Editor *editor, Span span, const Text *pieces, size_t count) {
  Text text = editor->tree->text;
  size_t room = count + 1;
  for (size_t i = 0; i < count; i++) room += pieces[i].length;
  char *bytes = zeroed(room, 1), previous = span.start ? text.bytes[span.start - 1] : 0;
  uint32_t length = 0;
  for (size_t i = 0; i < count; i++) {
    if (!pieces[i].length) continue;
    if (would_fuse(previous, pieces[i].bytes[0])) bytes[length++] = ' ';
    memcpy(bytes + length, pieces[i].bytes, pieces[i].length);
    length += pieces[i].length;
    previous = bytes[length - 1];
  }
  if (span.end < text.length && would_fuse(previous, text.bytes[span.end])) bytes[length++] = ' ';
  return (Text){bytes, length};
}

// The slot of seen that holds an equal edit, or else the free one where this edit belongs.
static uint32_t *slot_for(const Editor *editor, Edit edit) {
  uint32_t hash = edit.span.start * 2654435761u + edit.span.end;
  for (uint32_t i = 0; i < edit.replacement.length; i++) hash = hash * 31 + (unsigned char)edit.replacement.bytes[i];
  for (;; hash++) {
    uint32_t *slot = &editor->seen[hash % editor->seen_slots];
    if (!*slot) return slot;
    Edit other = editor->edits.list.items[*slot - 1];
    if (other.span.start == edit.span.start && other.span.end == edit.span.end &&
        text_equal(other.replacement, edit.replacement))
      return slot;
  }
}

void offer(Editor *editor, const char *kind, Span span, const Text *pieces, size_t count) {
  if (editor->edits.truncated || !span_holds(editor->within, span) || touches_tests(editor->tests, span)) return;
  Edit edit = {span, join(editor, span, pieces, count), kind};
  uint32_t *slot = slot_for(editor, edit);
  if (*slot || text_equal(edit.replacement, text_at(editor->tree, span))) return;
  if (editor->edits.list.count == editor->limit) {
    editor->edits.truncated = true;
    return;
  }
  PUSH(editor->edits.list, edit);
  *slot = editor->edits.list.count;
}

void offer_siblings(Editor *editor, const char *kind, const Node *node, const char *groups) {
  for (Text group; groups && (group = next_word(&groups, ';')).length;) {
    char *copy = strndup(group.bytes, group.length);
    const char *words = copy;
    if (spelt(editor->tree, node, words))
      for (Text word; (word = next_word(&words, ',')).length;) OFFER(editor, kind, node->span, word);
    free(copy);
  }
}

typedef void Family(Editor *editor, const Node *node);

static void walk(Editor *editor, Family *const *families) {
  const Tree *tree = editor->tree;
  Span within = editor->within;
  for (const Node *node = tree->nodes; node < tree->end && !editor->edits.truncated;) {
    if (node->span.end <= within.start || node->span.start >= within.end || node->docstring || is(node, OPAQUE)) {
      node = after(tree, node);
      continue;
    }
    if (node->named && node->parent)
      for (Family *const *family = families; *family; family++) (*family)(editor, node);
    node++;
  }
}

Edits find_edits(const Tree *tree, Span within, uint32_t limit) {
  Editor editor = {.tree = tree, .scopes = scopes_of(tree), .within = within, .tests = find_tests(tree), .limit = limit};
  editor.seen_slots = 2 * limit + 1;
  editor.seen = zeroed(editor.seen_slots, sizeof *editor.seen);
  // The basic kinds reproduce the most fixes for their number, so a limit cuts the others first.
  walk(&editor, (Family *[]){edit_operators, edit_values, edit_calls, edit_statement, NULL});
  walk(&editor, (Family *[]){edit_keywords, edit_literals, edit_conditions, edit_grouping, edit_lists, edit_order,
                             edit_repeats, edit_borrowing, edit_additions, NULL});
  return editor.edits;
}
