// Python's test code: doctests, unittest's classes, pytest's functions and classes, and a script's own assertions.
#include "test_code.h"

#define PYTEST_FIXTURES                                                                                             \
  "cache,capfd,capfdbinary,caplog,capsys,capsysbinary,monkeypatch,pytestconfig,recwarn,request,subtests,tmp_path," \
  "tmp_path_factory,tmpdir,tmpdir_factory,mocker,benchmark"

typedef struct {
  const Tree *tree;
  bool imports_pytest;
  bool imports_unittest;
  Names test_classes;
  Names other_classes;
  // The names like test_* that functions other than tests use.
  Names used_by_product;
} Module;

static Text name_of(const Tree *tree, const Node *definition) { return last_word(tree, child_with(definition, NAME)); }

static const Node *with_decorators(const Node *definition) {
  return is(definition->parent, WRAPPER) ? definition->parent : definition;
}

static bool holds_doctest(Text docstring) {
  while (docstring.length && docstring.bytes[0] != '"' && docstring.bytes[0] != '\'') docstring = text_from(docstring, 1);
  while (text_starts(docstring, "\"") || text_starts(docstring, "'")) docstring = text_from(docstring, 1);
  while (docstring.length) {
    Text line = without_indent(next_line(&docstring));
    if (text_starts(line, ">>> ")) return true;
  }
  return false;
}

static bool is_assertion(const Tree *tree, const Node *node) {
  if (has_type(node, "assert_statement")) return true;
  if (!is(node, CALLEE)) return false;
  Text name = last_word(tree, node);
  return text_starts(name, "assert") || text_is(name, "raises") ||
         spelt(tree, node, "pytest.warns,pytest.fail,pytest.deprecated_call");
}

static bool asserts(const Tree *tree, const Node *function) {
  const Node *end = after(tree, function);
  for (const Node *node = function; node < end; node++)
    if (is_assertion(tree, node)) return true;
  return false;
}

static bool returns_value(const Tree *tree, const Node *function) {
  const Node *end = after(tree, function);
  for (const Node *node = function + 1; node < end; node = is(node, FUNCTION) ? after(tree, node) : node + 1)
    if (has_type(node, "return_statement") && last_named(node) && !spelt(tree, last_named(node), "None")) return true;
  return false;
}

// Reports whether a decorator of the definition starts with one of the prefixes, which are parted by commas.
static bool is_decorated(const Tree *tree, const Node *definition, const char *prefixes) {
  for (const Node *above = definition->previous; has_type(above, "decorator"); above = above->previous) {
    Text decorator = text_from(text_at(tree, above->span), 1);
    for (const char *rest = prefixes; *rest;) {
      Text prefix = next_word(&rest, ',');
      if (decorator.length >= prefix.length && text_equal((Text){decorator.bytes, prefix.length}, prefix)) return true;
    }
  }
  return false;
}

static bool has_test_decorator(const Tree *tree, const Node *definition) {
  return is_decorated(tree, definition, "pytest.mark.,pytest.fixture,pytest_asyncio.fixture,hypothesis.given");
}

// Reports whether pytest would know what to pass for each parameter.
static bool takes_only_fixtures(const Module *module, const Node *function) {
  const Tree *tree = module->tree;
  if (module->imports_pytest || is_decorated(tree, function, "given,patch,mock.,unittest.mock.,parameterized")) return true;
  const Node *parameters = child_of_type(function, "parameters");
  if (!parameters) return false;
  FOR_CHILDREN(parameter, parameters) {
    const Node *name = has_type(parameter, "typed_parameter") ? parameter->first : parameter;
    if (name->named && !spelt(tree, name, PYTEST_FIXTURES)) return false;
  }
  return true;
}

// A name and an assertion are not enough, as test_connection(host) may check its argument.
static bool is_test_function(const Module *module, const Node *function) {
  const Tree *tree = module->tree;
  Text name = name_of(tree, function);
  if (has_test_decorator(tree, function)) return true;
  return text_starts(name, "test") && asserts(tree, function) && !returns_value(tree, function) &&
         takes_only_fixtures(module, function) && !names_hold(&module->used_by_product, name);
}

typedef struct {
  bool named_as_tests;  // one has a name that unittest would call
  bool asserting;       // one named test* asserts
  bool using_test_case; // one named test* calls self.assert*
} Methods;

static Methods methods_of(const Tree *tree, const Node *class) {
  Methods methods = {0};
  const Node *body = first_part(class);
  if (!body) return methods;
  FOR_CHILDREN(statement, body) {
    const Node *method = is(statement, WRAPPER) ? last_named(statement) : statement;
    if (!is(method, FUNCTION)) continue;
    Text name = name_of(tree, method);
    bool is_test = text_starts(name, "test");
    methods.named_as_tests |= is_test || text_among(name, "runTest,setUp,tearDown,setUpClass,asyncSetUp");
    methods.asserting |= is_test && asserts(tree, method);
    methods.using_test_case |= is_test && text_holds(text_at(tree, method->span), "self.assert");
  }
  return methods;
}

static bool is_test_class(const Module *module, const Node *class) {
  const Tree *tree = module->tree;
  Methods methods = methods_of(tree, class);
  if (methods.using_test_case || has_test_decorator(tree, class)) return true;
  if (methods.asserting && text_starts(name_of(tree, class), "Test")) return true;
  const Node *bases = child_of_type(class, "argument_list");
  if (!bases) return false;
  FOR_CHILDREN(base, bases) {
    if (!has_type(base, "identifier,attribute")) continue;
    Text name = text_at(tree, base->span);
    if (names_hold(&module->test_classes, name)) return true;
    // A program that manages tests may have a TestCase of its own.
    bool is_test_case = text_ends(name, "TestCase") && !names_hold(&module->other_classes, name);
    if (is_test_case && (module->imports_unittest || methods.named_as_tests)) return true;
  }
  return false;
}

static void note_uses(Module *module, const Node *function) {
  const Tree *tree = module->tree;
  Text user = name_of(tree, function);
  if (text_holds(user, "test") || text_is(user, "main")) return;
  const Node *end = after(tree, function);
  for (const Node *node = function; node < end; node++) {
    Text name = text_at(tree, node->span);
    if (is(node, VARIABLE) && text_starts(name, "test") && !names_hold(&module->used_by_product, name))
      PUSH(module->used_by_product, name);
  }
}

static Module survey(const Tree *tree) {
  Module module = {.tree = tree};
  for (const Node *node = tree->nodes; node < tree->end; node = is(node, FUNCTION) ? after(tree, node) : node + 1) {
    if (is(node, FUNCTION)) note_uses(&module, node);
    if (!has_type(node, "import_statement,import_from_statement")) continue;
    Text statement = text_at(tree, node->span);
    module.imports_pytest |= text_holds(statement, " pytest");
    module.imports_unittest |= text_holds(statement, " unittest") || text_holds(statement, " django.test");
  }
  return module;
}

// What a script asserts under `if __name__ == "__main__"` is its test.
static void mark_script_assertions(const Tree *tree, const Node *branch, Spans *tests) {
  const Node *condition = child_with(branch, CONDITION);
  const Node *body = first_part(branch);
  if (!condition || !body) return;
  Text test = text_at(tree, condition->span);
  if (!text_holds(test, "__main__") || !text_holds(test, "==")) return;
  const Node *end = after(tree, body);
  for (const Node *node = body; node < end; node = is(node, FUNCTION) ? after(tree, node) : node + 1)
    if (has_type(node, "assert_statement")) PUSH(*tests, node->span);
}

static void mark_tests(const Tree *tree, Spans *tests) {
  Module module = survey(tree);
  // The nodes before this one are inside a function or a class.
  const Node *top_level = tree->nodes;
  for (const Node *node = tree->nodes; node < tree->end; node++) {
    if (node->docstring && holds_doctest(text_at(tree, node->span))) PUSH(*tests, node->span);
    if (is(node, TYPE) && is_test_class(&module, node)) {
      PUSH(module.test_classes, name_of(tree, node));
      PUSH(*tests, with_decorators(node)->span);
    } else if (is(node, TYPE) && text_ends(name_of(tree, node), "TestCase")) {
      PUSH(module.other_classes, name_of(tree, node));
    }
    if (node < top_level) continue;
    if (is(node, FUNCTION) && is_test_function(&module, node)) PUSH(*tests, with_decorators(node)->span);
    if (has_type(node, "if_statement")) mark_script_assertions(tree, node, tests);
    if (has_any(node, ROLE(FUNCTION) | ROLE(TYPE))) top_level = after(tree, node);
  }
}
