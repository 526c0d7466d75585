#include "typed.h"

#define GRAMMAR tree_sitter_typescript
#define MORE_OPAQUE TYPE_SYNTAX
#define MORE_NOT_VALUE ""

#include "../javascript/family.h"
