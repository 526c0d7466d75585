// Test code in JavaScript and TypeScript: Vitest's in-source blocks, and calls of a test framework outside functions.
#include "test_code.h"

#define FRAMEWORKS \
  "vitest,node:test,bun:test,@jest/globals,@playwright/test,@rstest/core,mocha,ava,tap,tape,uvu,qunit,zora"
#define TEST_FUNCTIONS "describe,suite,test,it,bench,before,after,beforeEach,afterEach,beforeAll,afterAll"
// Conditions that nest deeper are not read, so that no input can overflow the stack.
#define DEEPEST_CONDITION 32

typedef struct {
  const Tree *tree;
  Names functions; // the names that a framework's test functions have here
  Names modules;   // the names of whole frameworks
  Names shadowed;  // those of TEST_FUNCTIONS that the file declares itself, or imports from elsewhere
} Bindings;

static bool is_in_source_flag(const Tree *tree, const Node *node) {
  return is(node, MEMBER) && spelt(tree, node->last, "vitest,rstest") &&
         text_holds(text_at(tree, node->first->span), "import.meta");
}

// Reports whether a condition can be true only while the file runs as a test.
static bool needs_tests(const Tree *tree, const Node *node, int depth) {
  if (!node || depth > DEEPEST_CONDITION) return false;
  if (is(node, PARENS)) return needs_tests(tree, only_named(node), depth + 1);
  if (!is(node, BINARY) || !node->first) return is_in_source_flag(tree, node);
  const Node *operator = node->first->next;
  if (spelt(tree, operator, "!==,!=")) return is_in_source_flag(tree, node->first) && spelt(tree, node->last, "undefined,null");
  return spelt(tree, operator, "&&") && (needs_tests(tree, node->first, depth + 1) || needs_tests(tree, node->last, depth + 1));
}

static bool names_framework(const Tree *tree, const Node *string) {
  return is(string, STRING) && spelt(tree, only_named(string), FRAMEWORKS);
}

// Matches require("vitest"), await import("vitest") and import.meta.vitest.
static bool loads_framework(const Tree *tree, const Node *value) {
  if (has_type(value, "await_expression")) value = last_named(value);
  if (is_in_source_flag(tree, value)) return true;
  return is(value, CALL) && spelt(tree, value->first, "require,import") && names_framework(tree, only_named(value->last));
}

// Takes what gives an export a name here: `it`, `it as check` or `it: check`.
static void bind_export(Bindings *bindings, const Node *pair) {
  const Tree *tree = bindings->tree;
  if (spelt(tree, pair->first ? pair->first : pair, TEST_FUNCTIONS ",default")) PUSH(bindings->functions, last_word(tree, pair));
}

static void bind_import(Bindings *bindings, const Node *statement) {
  const Tree *tree = bindings->tree;
  const Node *end = after(tree, statement);
  for (const Node *node = statement; node < end; node++) {
    if (has_type(node, "import_specifier")) bind_export(bindings, node);
    if (has_type(node, "identifier") && has_type(node->parent, "import_clause,namespace_import"))
      PUSH(bindings->modules, text_at(tree, node->span));
  }
}

static void bind_variable(Bindings *bindings, const Node *declarator) {
  const Tree *tree = bindings->tree;
  const Node *target = declarator->first;
  const Node *value = declarator->last;
  if (is(value, MEMBER) && spelt(tree, value->last, TEST_FUNCTIONS) && loads_framework(tree, value->first))
    PUSH(bindings->functions, text_at(tree, target->span));
  if (!loads_framework(tree, value)) return;
  if (has_type(target, "identifier")) PUSH(bindings->modules, text_at(tree, target->span));
  FOR_CHILDREN(property, target) bind_export(bindings, property);
}

static bool is_declared_name(const Node *node) {
  if (!is(node, VARIABLE)) return false;
  if (has_type(node->parent, "import_specifier")) return !node->next; // the name after any `as`
  return has_any(node, ROLE(NAME) | ROLE(BINDS) | ROLE(BINDS_TOO)) || has_type(node->parent, "import_clause,namespace_import");
}

// Steps through the code outside functions, and through the names that functions are declared with.
static const Node *next_outside_functions(const Tree *tree, const Node *node) {
  return has_any(node->parent, CALLABLE) ? after(tree, node) : node + 1;
}

static Bindings bindings_of(const Tree *tree) {
  Bindings bindings = {.tree = tree};
  for (const Node *node = tree->nodes; node < tree->end; node = next_outside_functions(tree, node)) {
    if (has_type(node, "import_statement") && names_framework(tree, child_with(node, STRING))) bind_import(&bindings, node);
    if (has_type(node, "variable_declarator") && node->first) bind_variable(&bindings, node);
    Text name = text_at(tree, node->span);
    if (is_declared_name(node) && text_among(name, TEST_FUNCTIONS) && !names_hold(&bindings.shadowed, name))
      PUSH(bindings.shadowed, name);
  }
  return bindings;
}

// Jest and Mocha need no import. Their calls take a title and a function.
static bool has_title_and_function(const Node *call) {
  const Node *arguments = child_with(call, ARGUMENTS);
  return child_of_type(arguments, "string,template_string") && child_with(arguments, LAMBDA);
}

static bool is_test_call(const Bindings *bindings, const Node *call) {
  const Tree *tree = bindings->tree;
  if (has_type(call, "await_expression") || (is(call, UNARY) && spelt(tree, call->first, "void"))) call = last_named(call);
  if (!is(call, CALL)) return false;
  // In test.each(rows)("title", check), the root is test.
  const Node *root = call;
  while (has_any(root, ROLE(CALL) | ROLE(MEMBER)) && root->first) root = root->first;
  Text name = text_at(tree, root->span);
  if (names_hold(&bindings->functions, name)) return true;
  if (names_hold(&bindings->modules, name) || text_is(name, "Deno"))
    return is(root, CALLEE) || spelt(tree, root->parent->last, TEST_FUNCTIONS ",only,skip,todo,serial,each,module");
  return text_among(name, "describe,suite,test,it") && !names_hold(&bindings->shadowed, name) && has_title_and_function(call);
}

static void mark_tests(const Tree *tree, Spans *tests) {
  for (const Node *node = tree->nodes; node < tree->end; node++) {
    // What follows an else is the product's.
    if (is(node, BRANCH) && first_part(node) && needs_tests(tree, child_with(node, CONDITION), 0))
      PUSH(*tests, (Span){node->span.start, first_part(node)->span.end});
    if (is(node, WHOLE) && is(node, BINARY) && needs_tests(tree, node, 0)) PUSH(*tests, node->parent->span);
  }
  Bindings bindings = bindings_of(tree);
  for (const Node *node = tree->nodes; node < tree->end; node = next_outside_functions(tree, node))
    if (is(node, WHOLE) && is_test_call(&bindings, node)) PUSH(*tests, node->parent->span);
}
