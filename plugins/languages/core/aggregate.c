#include "aggregate.h"

#include <string.h>

static Spans lines_of(Text text) {
  Spans lines = {0};
  for (uint32_t start = 0; start < text.length;) {
    const char *newline = memchr(text.bytes + start, '\n', text.length - start);
    uint32_t end = newline ? (uint32_t)(newline - text.bytes) + 1 : text.length;
    PUSH(lines, (Span){start, end});
    start = end;
  }
  return lines;
}

static void mark(bool *bytes, Spans spans) {
  for (uint32_t i = 0; i < spans.count; i++)
    memset(bytes + spans.items[i].start, true, spans.items[i].end - spans.items[i].start);
}

// For each byte: is it in a comment, in a docstring, or on a line with no code?
static bool *unscored_bytes(const Request *request, Spans lines) {
  bool *unscored = zeroed(request->text.length, sizeof *unscored);
  mark(unscored, request->comments);
  mark(unscored, request->docstrings);
  Spans codeless = {0};
  for (uint32_t i = 0; i < lines.count; i++) {
    uint32_t at = lines.items[i].start;
    while (at < lines.items[i].end && (unscored[at] || is_space(request->text.bytes[at]))) at++;
    if (at == lines.items[i].end) PUSH(codeless, lines.items[i]);
  }
  mark(unscored, codeless);
  return unscored;
}

// For each byte: 1 + the index of the innermost unit that holds it, or 0.
static uint32_t *innermost_units(Spans units, uint32_t length) {
  uint32_t *owners = zeroed(length, sizeof *owners);
  uint32_t *open = zeroed(units.count, sizeof *open);
  for (uint32_t at = 0, next = 0, depth = 0; at < length; at++) {
    while (next < units.count && units.items[next].start <= at) open[depth++] = next++;
    while (depth && units.items[open[depth - 1]].end <= at) depth--;
    owners[at] = depth ? open[depth - 1] + 1 : 0;
  }
  return owners;
}

static uint32_t anchor_of(Text text, Span token) {
  for (uint32_t at = token.start; at < token.end; at++)
    if (!is_space(text.bytes[at])) return at;
  return token.start;
}

static Spans units_of(const Request *request, Spans lines) {
  if (text_is(request->unit, "line")) return lines;
  if (text_is(request->unit, "statement")) return request->statements;
  if (text_is(request->unit, "block")) return request->blocks;
  if (text_is(request->unit, "function")) return request->functions;
  fail("unknown unit ", request->unit);
}

Scores aggregate(const Request *request) {
  if (!text_among(request->reduction, "sum,mean,max")) fail("unknown reduction ", request->reduction);
  bool by_max = text_is(request->reduction, "max"), by_mean = text_is(request->reduction, "mean");
  Spans lines = lines_of(request->text), units = units_of(request, lines);
  const bool *unscored = unscored_bytes(request, lines);
  const uint32_t *owners = innermost_units(units, request->text.length);

  Score *totals = zeroed(units.count, sizeof *totals);
  for (uint32_t i = 0; i < request->token_count; i++) {
    Token token = request->tokens[i];
    if (token.span.start == token.span.end) continue;
    uint32_t anchor = anchor_of(request->text, token.span);
    if (unscored[anchor] || !owners[anchor]) continue;
    Score *total = &totals[owners[anchor] - 1];
    if (!by_max) total->value += token.score;
    else if (!total->tokens || token.score > total->value) total->value = token.score;
    total->tokens++;
  }

  Scores scores = {0};
  for (uint32_t i = 0; i < units.count; i++) {
    Score total = totals[i];
    if (!total.tokens) continue;
    PUSH(scores, (Score){units.items[i], i, total.tokens, by_mean ? total.value / total.tokens : total.value});
  }
  return scores;
}
