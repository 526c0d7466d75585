// Java's test code: the methods and classes that JUnit, TestNG and JMH find by their annotations.
#include "test_code.h"

static bool is_test_annotation(const Tree *tree, const Node *annotation, bool on_class) {
  Text name = last_word(tree, child_of_type(annotation, "identifier,scoped_identifier"));
  if (text_ends(name, "ForTest")) return false; // as in VisibleForTest
  if (text_among(name, "Before,After")) return has_type(annotation, "marker_annotation"); // AspectJ's take a pointcut
  if (text_ends(name, "Test")) return true;
  if (on_class) return text_among(name, "Nested,RunWith,ExtendWith");
  return text_among(name, "TestFactory,TestTemplate,Theory,Benchmark,DataProvider,BeforeEach,AfterEach,BeforeAll,"
                          "AfterAll,BeforeClass,AfterClass,BeforeMethod,AfterMethod,BeforeSuite,AfterSuite");
}

static bool is_annotated_test(const Tree *tree, const Node *definition) {
  const Node *modifiers = child_of_type(definition, "modifiers");
  if (!modifiers) return false;
  FOR_CHILDREN(modifier, modifiers)
    if (modifier->named && is_test_annotation(tree, modifier, is(definition, TYPE))) return true;
  return false;
}

static void mark_tests(const Tree *tree, Spans *tests) {
  bool uses_junit3 = text_holds(tree->text, "junit.framework.");
  for (const Node *node = tree->nodes; node < tree->end; node++) {
    if (!has_any(node, ROLE(FUNCTION) | ROLE(TYPE))) continue;
    bool is_test_case = uses_junit3 && text_is(last_word(tree, child_of_type(node, "superclass")), "TestCase");
    if (is_test_case || is_annotated_test(tree, node)) PUSH(*tests, node->span);
  }
}
