// What the families of edits ask about a node's place: in an expression, on its line, among the code nearby.
#ifndef BUGMAP_PLACES_H
#define BUGMAP_PLACES_H

#include "edits.h"

// How tightly a binary operator binds. OTHER is any other node, and the operators that languages rank differently.
typedef enum { OTHER, LOGICAL, COMPARISON, ADDITIVE, MULTIPLICATIVE } Level;
Level level_of(const Editor *editor, const Node *node);

// Reports whether node is an expression whose value is read, in a place where any other could stand.
bool is_value(const Editor *editor, const Node *node);
// Reports whether node is all that a branch or a loop tests, without the parentheses that the grammar requires.
bool is_whole_test(const Editor *editor, const Node *node);
// Reports whether node is a value that is neither an operand of arithmetic nor taken as true or false.
bool is_whole_value(const Editor *editor, const Node *node);
// Reports whether node is a variable that is read or assigned, and not called, declared or a member's name.
bool is_variable_use(const Editor *editor, const Node *node);
// Reports whether node is a[i] or a slice.
bool is_subscript(const Editor *editor, const Node *node);

bool begins_line(Text text, uint32_t at);
bool is_one_line(const Editor *editor, const Node *node);
// The white space that begins the line of an offset.
Span indent_at(const Editor *editor, uint32_t at);
bool is_blank_between(const Editor *editor, uint32_t start, uint32_t end);
bool in_loop(const Node *node);
// Reports whether node is a statement that begins its line, in a list that has room for more.
bool is_listed(const Editor *editor, const Node *node);

enum { MOST_NEARBY = 8 };
typedef struct {
  const Node *items[MOST_NEARBY];
  uint32_t count;
} Nearby;
typedef bool Wanted(const Editor *editor, const Node *other, const Node *use);

// Up to most wanted nodes of use's function, the nearest first. Each is short, is spelt unlike use and the rest,
// and has no variable that is out of scope at use.
Nearby nearby(const Editor *editor, const Node *use, Wanted *wanted, uint32_t most);
Nearby nearby_variables(const Editor *editor, const Node *use, uint32_t most);
#define FOR_NEARBY(other, found)                                      \
  for (Nearby list_ = (found); list_.count; list_.count = 0)          \
    for (const Node **at_ = list_.items, *other; at_ < list_.items + list_.count && (other = *at_); at_++)

#endif
