// What the core must be told about a language: the role that each node of its grammar plays.
//
// A role is given as selectors parted by spaces:
//   type           every node of that type
//   parent.field   the named child in that field
//   parent>type    the children of that type
//   parent>*       all named children
// A type or field that the grammar lacks fails every request, so a misspelling cannot go unseen.
#ifndef BUGMAP_TABLE_H
#define BUGMAP_TABLE_H

#include <tree_sitter/api.h>

#include "base.h"

struct Tree;

typedef enum {
  // Definitions.
  COMMENT,
  IGNORED,  // may stand anywhere and means nothing, like a backslash that ends a line
  FUNCTION, // counts only when it has a body
  LAMBDA,
  TYPE,     // a class or the like: its functions are methods
  WRAPPER,  // what stands around a definition and belongs to it: decorators, a template's header
  PREFIX,   // what belongs to the function that is its next sibling: an attribute, a decorator
  NAME,     // a step on the way down from a definition, or from what a lambda is assigned to, to its name
  OWNER,    // the type that a method defined outside its class belongs to
  MISREAD,  // what the grammar makes of valid code that it does not know, though it reports no error
  PASSES_ON, // an expression that may give a lambda in it back, such as a call that wraps it
  DOCUMENTED, // a sequence whose first statement, if a string, is a docstring

  // Flow. The parts of a compound node are its body, consequence and alternative, and children that are
  // sequences, arms or marked PART. Its header is what precedes them.
  SEQUENCE,  // its named children are statements
  HEAD,      // a child of a sequence that is no statement
  PART,
  BRANCH,    // its header closes a block, and each part opens one
  LOOP,      // its header is a block of its own
  TESTS_LAST, // a loop whose test follows its body
  ARM,       // a case or a handler: its header opens a block
  LABEL,     // a jump may arrive at it
  ENCLOSURE, // has a header and a body, and does not branch: with, synchronized, a namespace
  EXIT,      // closes a block: return, break, continue, throw, assert

  // Names.
  VARIABLE,
  BINDS,      // a pattern that declares the variables in it
  BINDS_TOO,  // declares when its parent does
  REASSIGNS,  // a pattern that declares only the first time
  PARAMETERS, // declares only in the signature of a function that has a body, or of a handler
  SCOPE,      // functions are scopes without saying so
  HOISTS,     // a scope whose later names are known to DEFERRED code and to functions
  DEFERRED,
  SEALED,     // a scope whose names its functions cannot see
  ISOLATED,   // a function that cannot see the locals around it

  // Expressions.
  OPAQUE,    // nothing inside is edited: types, imports, annotations
  NOT_VALUE, // spelt like a variable, but a label or a key
  NUMBER,
  STRING,
  PARENS,
  TERM,      // binds tighter than any operator; variables, calls and members are terms without saying so
  BINARY,
  UNARY,
  UPDATE,    // an assignment, an increment or a range: only its operator is edited
  CONDITION,
  TEST_AFTER_IF, // a conditional expression whose test has no field, and follows the word `if`
  NOT_TEST,  // stands where a condition may, and cannot be negated
  SLOT,      // where a number may stand, besides in arithmetic, comparisons and arguments
  VALUE,     // where any other value is read: what a loop runs over, an arm of a conditional expression
  CALL,
  CALLEE,
  MEMBER,    // object.name
  RECEIVER,  // the object of a member or of a method call
  WHOLE,     // an expression that is a statement, which no lesser expression may replace
  ARGUMENTS,
  ITEMS,     // a tuple or a list
  PINNED,    // an argument or item that cannot move: keywords, spreads
  DROPPABLE, // a statement that declares nothing

  ROLE_COUNT
} Role;

// Respells valid code that the grammar rejects. In each match of a POSIX extended expression, one group is overwritten
// with a text that is no longer, and then with spaces.
typedef struct {
  const char *pattern;
  uint32_t group;
  const char *replacement;
} Rewrite;

typedef struct {
  const TSLanguage *(*grammar)(void);
  const char *roles[ROLE_COUNT];

  // Adds the test code that stands among other code, in any order. NULL where tests have files of their own.
  void (*mark_tests)(const struct Tree *tree, Spans *tests);

  // What to put around a method so that it parses without its class; NULL where it parses as it is.
  const char *class_opening, *class_closing;

  // Ends with one that has no pattern. NULL where there are none.
  const Rewrite *rewrites;
  bool has_preprocessor;

  const char *negation;        // the prefix operator, with its space if it is a word
  const char *empty_statement; // stands in for a dropped statement where one is required
  const char *booleans;        // true and false, parted by a comma
  const char *connectives;     // conjunction and disjunction, parted by a comma
  const char *loop_word;       // begins a loop that has only a test
  const char *else_if_word;    // NULL where it is two words
  const char *whole_division;  // with its spaces; NULL where it is /
  const char *presence;        // stands between a variable and a test that needs it not to be null
  const char *extremes;        // the functions that give the greater and the lesser of two, parted by a comma
  const char *narrow_type, *wide_type; // the usual integer, and one that overflows later

  // What a value may be put into. Semicolons part the forms, and $ is the value.
  const char *number_forms; // for terms and arithmetic
  const char *term_forms;
  const char *cast_forms;
  const char *spread_form; // for a lone argument

  // Groups of words that can stand for each other. Semicolons part the groups, and commas the words.
  const char *operators; // besides those of common_operators in edit_operators.c
  const char *builtins;
  const char *distant_operators, *functions; // as those two, but never used to plant a fault
} Table;

// Each module links one.
extern const Table table;

#endif
