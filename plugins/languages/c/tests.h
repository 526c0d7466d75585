// Test code in C and C++: the bodies of test frameworks' macros, and what is compiled only for tests.
//
// Such a macro often does not parse, so it is found among the tokens and not by the shape of the tree.
#include "test_code.h"

#define TEST_MACROS                                                                                            \
  "TEST,TEST_F,TEST_P,TYPED_TEST,TYPED_TEST_P,GTEST_TEST,GTEST_TEST_F,TEST_SUITE,TEST_METHOD,TEST_FIXTURE,"    \
  "TEST_GROUP,SCENARIO,SCENARIO_METHOD,START_TEST,UTEST,UTEST_F,CTEST,ZTEST,ZTEST_F"
#define TEST_SWITCHES "TEST,TESTS,TESTING,UNIT_TEST,UNIT_TESTS,UNIT_TESTING,UNITTEST,SELF_TEST,SELFTEST,TEST_MAIN"

// Gives tree->end after the last token.
static const Node *next_token(const Tree *tree, const Node *node) {
  do node++;
  while (node < tree->end && node->first);
  return node;
}

static bool is_mark(const Tree *tree, const Node *token, const char *mark) {
  return token < tree->end && !token->named && spelt(tree, token, mark);
}

// Gives the token that closes the one given, or the last token if none does.
static const Node *closing_of(const Tree *tree, const Node *token, const char *opening, const char *closing) {
  for (uint32_t depth = 0;; token = next_token(tree, token)) {
    depth += is_mark(tree, token, opening);
    depth -= is_mark(tree, token, closing);
    if (!depth || next_token(tree, token) == tree->end) return token;
  }
}

static bool is_test_macro(const Tree *tree, const Node *token) {
  if (!has_type(token, "identifier,type_identifier,field_identifier") || has_type(token->parent, "preproc_function_def")) return false;
  Text name = text_at(tree, token->span);
  return text_among(name, TEST_MACROS) || text_holds(name, "TEST_CASE");
}

// Reports whether a word stands before the token on its line, as the type of a function named TEST would.
static bool follows_type(const Tree *tree, const Node *previous, const Node *token) {
  if (!previous || text_holds(text_at(tree, (Span){previous->span.end, token->span.start}), "\n")) return false;
  return previous->named || is_mark(tree, previous, "*,&,::");
}

static void mark_macro_bodies(const Tree *tree, Spans *tests) {
  const Node *previous = NULL;
  for (const Node *token = next_token(tree, tree->nodes); token < tree->end; token = next_token(tree, token)) {
    if (is_test_macro(tree, token) && !follows_type(tree, previous, token) && is_mark(tree, next_token(tree, token), "(")) {
      uint32_t start = token->span.start;
      token = closing_of(tree, next_token(tree, token), "(", ")");
      if (is_mark(tree, next_token(tree, token), "{")) {
        token = closing_of(tree, next_token(tree, token), "{", "}");
        PUSH(*tests, (Span){start, token->span.end});
      }
    }
    previous = token;
  }
}

// Matches #ifdef UNIT_TEST, #if UNIT_TEST and #if defined(UNIT_TEST).
static bool is_only_for_tests(const Tree *tree, const Node *node) {
  if (!has_type(node, "preproc_if,preproc_ifdef") || !node->first) return false;
  if (text_ends(text_at(tree, node->first->span), "ndef")) return false;
  const Node *condition = node->first->next;
  return spelt(tree, has_type(condition, "preproc_defined") ? last_named(condition) : condition, TEST_SWITCHES);
}

// Matches a main function of which at least half the statements, and two, are assertions.
static bool is_asserting_main(const Tree *tree, const Node *node) {
  if (!is(node, FUNCTION) || !first_part(node) || !spelt(tree, child_with(child_with(node, NAME), NAME), "main"))
    return false;
  uint32_t statements = 0, assertions = 0;
  FOR_CHILDREN(statement, first_part(node)) {
    statements += statement->part;
    assertions += text_starts(text_at(tree, statement->span), "assert(");
  }
  return assertions >= 2 && 2 * assertions >= statements;
}

static void mark_tests(const Tree *tree, Spans *tests) {
  mark_macro_bodies(tree, tests);
  for (const Node *node = tree->nodes; node < tree->end; node++) {
    if (is_asserting_main(tree, node)) PUSH(*tests, node->span);
    if (!is_only_for_tests(tree, node)) continue;
    const Node *otherwise = child_of_type(node, "preproc_else,preproc_elif,preproc_elifdef");
    PUSH(*tests, (Span){node->span.start, otherwise ? otherwise->previous->span.end : node->span.end});
  }
}
