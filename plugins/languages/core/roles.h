// Turns the table's selectors into the roles of each node.
#ifndef BUGMAP_ROLES_H
#define BUGMAP_ROLES_H

#include "base.h"
#include "table.h"

typedef uint64_t Roles;

#define ROLE(role) ((Roles)1 << (role))

void roles_load(void);

// The roles of a named node. Symbols that the grammar does not list, such as ERROR, have none.
Roles roles_of(TSSymbol parent, TSFieldId field, TSSymbol symbol);

#endif
