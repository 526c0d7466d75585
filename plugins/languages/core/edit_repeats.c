// Edits of several tokens of one statement together: change every copy of one, or let two variables trade places.
#include "places.h"

enum { SMALL_STATEMENT = 100, REPLACING_VARIABLES = 3, TRADING_VARIABLES = 4 };

typedef struct {
  const Node *items[SMALL_STATEMENT];
  uint32_t count;
} Tokens;

// Offers to write new for every old, and for every new, back.
static void offer_rewritten(Editor *editor, const char *kind, const Tokens *tokens, Text old, Text new, Text back) {
  Text pieces[2 * SMALL_STATEMENT];
  uint32_t count = 0;
  Span span = {0};
  for (uint32_t i = 0; i < tokens->count; i++) {
    const Node *token = tokens->items[i];
    bool is_old = text_equal(source_of(editor, token), old);
    if (!is_old && (text_equal(new, back) || !text_equal(source_of(editor, token), new))) continue;
    if (count) pieces[count++] = text_at(editor->tree, (Span){span.end, token->span.start});
    else span.start = token->span.start;
    pieces[count++] = is_old ? new : back;
    span.end = token->span.end;
  }
  if (count > 1) offer(editor, kind, span, pieces, count);
}

static uint32_t copies_among(const Editor *editor, const Tokens *tokens, uint32_t count, Text text) {
  uint32_t copies = 0;
  for (uint32_t i = 0; i < count; i++) copies += text_equal(source_of(editor, tokens->items[i]), text);
  return copies;
}

static void swap_repeated(Editor *editor, const Tokens *tokens, const Node *token) {
  static const char *const neighbours[][2] = {
      {"<", "<="}, {">", ">="}, {"==", "!="}, {"&&", "||"}, {"and", "or"}, {"0", "1"}};
  Text old = source_of(editor, token);
  if (is(token, VARIABLE))
    FOR_NEARBY(other, nearby_variables(editor, token, REPLACING_VARIABLES))
      offer_rewritten(editor, "swap_repeated", tokens, old, source_of(editor, other), source_of(editor, other));
  for (size_t pair = 0; pair < sizeof neighbours / sizeof *neighbours; pair++)
    for (int side = 0; side < 2; side++) {
      Text new = text_of(neighbours[pair][!side]);
      if (text_is(old, neighbours[pair][side])) offer_rewritten(editor, "swap_repeated", tokens, old, new, new);
    }
}

void edit_repeats(Editor *editor, const Node *node) {
  bool simple = node->part && !has_any(node, COMPOUND | ROLE(SEQUENCE) | ROLE(WRAPPER));
  if (!simple && !(is(node, CONDITION) && has_any(node->parent, COMPOUND))) return;
  Tokens tokens = {0};
  for (const Node *inner = node; inner < editor->tree->end && inner->span.start < node->span.end; inner++) {
    if (inner - node == SMALL_STATEMENT || (inner != node && inner->part)) return;
    if (is_variable_use(editor, inner) || is(inner, NUMBER) || (!inner->named && is(inner->parent, BINARY)))
      tokens.items[tokens.count++] = inner;
  }
  Text traders[TRADING_VARIABLES];
  uint32_t trader_count = 0;
  for (uint32_t i = 0; i < tokens.count; i++) {
    const Node *token = tokens.items[i];
    Text text = source_of(editor, token);
    if (copies_among(editor, &tokens, i, text)) continue;
    if (copies_among(editor, &tokens, tokens.count, text) > 1) swap_repeated(editor, &tokens, token);
    if (!is(token, VARIABLE) || !is_value(editor, token) || trader_count == TRADING_VARIABLES) continue;
    for (uint32_t j = 0; j < trader_count; j++)
      offer_rewritten(editor, "trade_variables", &tokens, traders[j], text, traders[j]);
    traders[trader_count++] = text;
  }
}
