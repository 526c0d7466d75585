#define GRAMMAR tree_sitter_c
#define INDEX "subscript_expression.index"
#define CPP(selectors)

#include "family.h"
