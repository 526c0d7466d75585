#define GRAMMAR tree_sitter_cpp
#define INDEX "subscript_argument_list>*"
#define CPP(selectors) selectors

#include "../c/family.h"
