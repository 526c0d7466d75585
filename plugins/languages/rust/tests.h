// Rust's test code: what is compiled only for tests, functions with a test's attribute, and doctests.
#include "test_code.h"

// Conditions that nest deeper are not read, so that no input can overflow the stack.
#define DEEPEST_CONDITION 32

// Reports whether a condition of cfg, which begins at word, can have the given value only in a build for tests.
static bool needs_test(const Tree *tree, const Node *word, bool value, int depth) {
  if (!word || depth > DEEPEST_CONDITION) return false;
  const Node *list = word->next;
  if (!has_type(list, "token_tree")) return value && spelt(tree, word, "test,doctest") && !spelt(tree, list, "=");
  if (spelt(tree, word, "not")) return needs_test(tree, child_of_type(list, "identifier"), !value, depth + 1);
  if (!spelt(tree, word, "all,any")) return false;
  uint32_t count = 0;
  uint32_t needing = 0;
  FOR_CHILDREN(item, list) {
    if (!has_type(item, "identifier,boolean_literal")) continue;
    count++;
    needing += needs_test(tree, item, value, depth + 1);
  }
  bool one_is_enough = spelt(tree, word, "all") == value;
  return needing > 0 && (one_is_enough || needing == count);
}

static bool names_test_attribute(Text name) {
  return text_ends(name, "_test") ||
         text_among(name, "test,bench,rstest,rstest_parametrize,fixture,test_case,test_matrix,parameterized,"
                          "quickcheck,proptest,gtest,should_panic");
}

typedef struct {
  Text name;             // the last word of its path
  const Node *arguments; // may be NULL
} Attribute;

// Reads a parsed attribute or, inside a macro, the tokens in its square brackets.
static Attribute read_attribute(const Tree *tree, const Node *node) {
  Attribute attribute = {text_of(""), NULL};
  if (!node) return attribute;
  FOR_CHILDREN(child, node) {
    if (has_type(child, "token_tree")) attribute.arguments = child;
    if (attribute.arguments || spelt(tree, child, "=")) break;
    if (child->named) attribute.name = last_word(tree, child);
  }
  return attribute;
}

// Matches #[cfg_attr(unix, test)]. Under cfg_attr(test, ..) the function is in every build, so it is not a test.
static bool adds_test_attribute(const Tree *tree, const Node *arguments) {
  if (!arguments || needs_test(tree, child_of_type(arguments, "identifier"), true, 0)) return false;
  bool past_condition = false;
  FOR_CHILDREN(token, arguments) {
    if (text_is(text_at(tree, token->span), ",")) past_condition = true;
    bool ends_path = has_type(token, "identifier") && !spelt(tree, token->next, "::");
    if (past_condition && ends_path && names_test_attribute(text_at(tree, token->span))) return true;
  }
  return false;
}

static bool makes_test(const Tree *tree, const Node *node, bool on_function) {
  Attribute attribute = read_attribute(tree, node);
  if (text_is(attribute.name, "cfg")) return needs_test(tree, child_of_type(attribute.arguments, "identifier"), true, 0);
  if (!on_function) return false;
  if (text_is(attribute.name, "cfg_attr")) return adds_test_attribute(tree, attribute.arguments);
  return names_test_attribute(attribute.name);
}

static Span with_attributes(const Node *item) {
  const Node *first = item;
  while (has_type(first->previous, "attribute_item")) first = first->previous;
  return (Span){first->span.start, item->span.end};
}

// Takes the node that follows a run of attributes.
static void mark_attributed(const Tree *tree, const Node *item, Spans *tests) {
  bool is_test = false;
  for (const Node *above = item->previous; has_type(above, "attribute_item"); above = above->previous)
    is_test |= makes_test(tree, child_of_type(above, "attribute"), has_type(item, "function_item"));
  if (!is_test) return;
  // The grammar puts the attributes of these inside them.
  bool inside = has_type(item->parent, "match_arm,field_initializer,shorthand_field_initializer");
  PUSH(*tests, inside ? item->parent->span : with_attributes(item));
}

// Takes the attribute of #![..], which speaks of what holds it.
static void mark_holder(const Tree *tree, const Node *inner, Spans *tests) {
  if (!makes_test(tree, child_of_type(inner, "attribute"), false)) return;
  const Node *holder = inner->parent;
  if (has_type(holder->parent, "mod_item,function_item,impl_item,trait_item")) holder = holder->parent;
  PUSH(*tests, with_attributes(holder));
}

static bool is_token_group(const Tree *tree, const Node *node, const char *opening) {
  return has_type(node, "token_tree") && spelt(tree, node->first, opening);
}

// Macros such as proptest! and cfg_if! hold items as bare tokens. An item ends with its braces or its semicolon.
static void mark_in_tokens(const Tree *tree, const Node *group, Spans *tests) {
  for (const Node *token = group->first; token; token = token->next) {
    if (!spelt(tree, token, "#") || !is_token_group(tree, token->next, "[")) continue;
    if (!makes_test(tree, token->next, true)) continue;
    uint32_t start = token->span.start;
    while (token->next && !is_token_group(tree, token, "{") && !spelt(tree, token, ";")) token = token->next;
    PUSH(*tests, (Span){start, token->span.end});
  }
}

// Reports whether rustdoc takes a fenced block for Rust, given what follows its fence.
static bool is_rust_fence(Text info) {
  while (info.length && (info.bytes[0] == '`' || info.bytes[0] == '~')) info = text_from(info, 1);
  info = without_indent(info);
  const char *words = "rust,no_run,should_panic,compile_fail,ignore,test_harness,standalone_crate,edition20";
  bool is_rust = !info.length;
  while (*words) {
    Text word = next_word(&words, ',');
    is_rust |= info.length >= word.length && text_equal((Text){info.bytes, word.length}, word);
  }
  return is_rust;
}

// Takes the mark of a doc comment off one of its lines.
static Text without_doc_mark(Text line) {
  Text code = without_indent(line);
  if (text_starts(code, "//") || text_starts(code, "/*")) return text_from(code, 3);
  return text_starts(code, "*") ? text_from(code, 1) : code;
}

static bool holds_doctest(Text comment) {
  bool in_fence = false;
  bool after_blank = true;
  while (comment.length) {
    Text line = without_doc_mark(next_line(&comment));
    Text words = without_indent(line);
    bool is_fence = text_starts(words, "```") || text_starts(words, "~~~");
    // One space follows the mark, and four more make a block of code.
    bool is_indented = after_blank && words.length && text_starts(line, "     ");
    if (!in_fence && (is_fence ? is_rust_fence(words) : is_indented)) return true;
    if (is_fence) in_fence = !in_fence;
    after_blank = !words.length;
  }
  return false;
}

static bool is_doc_comment(Text comment) {
  if (text_starts(comment, "////") || text_starts(comment, "/***")) return false;
  return comment.length > 2 && text_among((Text){comment.bytes, 3}, "///,//!,/**,/*!");
}

// Reports whether next is one more line of the doc comment that ends with the line last.
static bool continues_comment(const Tree *tree, Span last, Span next) {
  Text mark = {tree->text.bytes + last.start, 3};
  Text following = text_at(tree, next);
  Text between = text_at(tree, (Span){last.end, next.start});
  return is_doc_comment(following) && text_equal(mark, (Text){following.bytes, 3}) && !without_indent(between).length;
}

static void mark_doctests(const Tree *tree, Spans *tests) {
  const Span *comments = tree->comments.items;
  for (uint32_t i = 0; i < tree->comments.count; i++) {
    if (!is_doc_comment(text_at(tree, comments[i]))) continue;
    uint32_t start = comments[i].start;
    while (i + 1 < tree->comments.count && continues_comment(tree, comments[i], comments[i + 1])) i++;
    Span whole = {start, comments[i].end};
    if (holds_doctest(text_at(tree, whole))) PUSH(*tests, whole);
  }
}

static void mark_tests(const Tree *tree, Spans *tests) {
  mark_doctests(tree, tests);
  for (const Node *node = tree->nodes + 1; node < tree->end;) {
    if (has_type(node->previous, "attribute_item") && !has_type(node, "attribute_item")) mark_attributed(tree, node, tests);
    Text macro = has_type(node, "macro_invocation") ? last_word(tree, node->first) : text_of("");
    // A procedural macro that writes tests is not one itself.
    if (text_holds(macro, "quote")) {
      node = after(tree, node);
      continue;
    }
    if (text_among(macro, "proptest,quickcheck")) PUSH(*tests, with_attributes(node));
    if (has_type(node, "token_tree")) mark_in_tokens(tree, node, tests);
    if (has_type(node, "inner_attribute_item")) mark_holder(tree, node, tests);
    node++;
  }
}
