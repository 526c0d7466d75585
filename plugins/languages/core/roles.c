#include "roles.h"

#include <string.h>

_Static_assert(ROLE_COUNT <= 64, "a role is one bit of Roles");

// A selector with a parent. A zero field or symbol matches any.
typedef struct {
  TSFieldId field;
  TSSymbol symbol;
  Role role;
} ChildRule;

typedef struct {
  Roles own;
  ARRAY(ChildRule) children;
} SymbolRules;

static SymbolRules *rules;
static uint32_t symbol_count;

static TSSymbol symbol_named(Text name) {
  TSSymbol symbol = ts_language_symbol_for_name(table.grammar(), name.bytes, name.length, true);
  if (!symbol || symbol >= symbol_count) fail("the grammar has no node type ", name);
  return symbol;
}

static void add_selector(Text selector, Role role) {
  uint32_t split = strcspn(selector.bytes, ".> ");
  SymbolRules *first = &rules[symbol_named((Text){selector.bytes, split})];
  if (split == selector.length) {
    first->own |= ROLE(role);
    return;
  }
  Text rest = {selector.bytes + split + 1, selector.length - split - 1};
  ChildRule rule = {.role = role};
  if (selector.bytes[split] == '.') {
    rule.field = ts_language_field_id_for_name(table.grammar(), rest.bytes, rest.length);
    if (!rule.field) fail("the grammar has no field ", selector);
  } else if (!text_is(rest, "*")) {
    rule.symbol = symbol_named(rest);
  }
  PUSH(first->children, rule);
}

void roles_load(void) {
  symbol_count = ts_language_symbol_count(table.grammar());
  rules = zeroed(symbol_count, sizeof *rules);
  for (Role role = 0; role < ROLE_COUNT; role++) {
    const char *selectors = table.roles[role] ? table.roles[role] : "";
    for (Text selector; (selector = next_word(&selectors, ' ')).length;) add_selector(selector, role);
  }
}

Roles roles_of(TSSymbol parent, TSFieldId field, TSSymbol symbol) {
  if (symbol >= symbol_count) return 0;
  Roles roles = rules[symbol].own;
  if (parent >= symbol_count) return roles;
  for (uint32_t i = 0; i < rules[parent].children.count; i++) {
    ChildRule rule = rules[parent].children.items[i];
    if ((!rule.field || rule.field == field) && (!rule.symbol || rule.symbol == symbol)) roles |= ROLE(rule.role);
  }
  return roles;
}
