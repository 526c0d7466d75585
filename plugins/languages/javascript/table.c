#define GRAMMAR tree_sitter_javascript
#define MORE_TYPE ""
#define MORE_NAME "field_definition.property"
#define MORE_PASSES_ON ""
#define MORE_ENCLOSURE ""
#define MORE_BINDS_TOO ""
#define MORE_SCOPE ""
#define MORE_OPAQUE "jsx_closing_element jsx_opening_element.name jsx_self_closing_element.name"
#define MORE_NOT_VALUE "jsx_attribute>string"

#include "family.h"
