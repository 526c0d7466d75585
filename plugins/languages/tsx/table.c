#include "../typescript/typed.h"

#define GRAMMAR tree_sitter_tsx
#define MORE_OPAQUE TYPE_SYNTAX "jsx_closing_element jsx_opening_element.name jsx_self_closing_element.name"
#define MORE_NOT_VALUE "jsx_attribute>string"

#include "../javascript/family.h"
