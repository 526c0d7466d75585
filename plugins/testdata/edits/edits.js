function scan({ grid }, low = 0) {
  let total = Math.max(low, limit);
  // names low: grid limit
  // swap_builtin: let total = Math.min(low, limit);
  // swap_arguments: let total = Math.max(limit, low);
  // drop_call: let total = low;
  for (const cell of grid.cells()) {
    if (cell < low && !grid.full)
      // swap_operator: if (cell <= low && !grid.full)
      // negate_condition: if (!(cell < low && !grid.full))
      // drop_operand: if (cell < low)
      // swap_member: if (cell < low && !grid.empty)
      // add_one: if (cell < low + 1 && !grid.full)
      break;
      // swap_jump: continue;
      // drop_statement: {}
    total += cell*-low;
    // names cell: total low grid limit
    // swap_operator: total += cell- -low;
    // swap_operands: total += -low*cell;
    // drop_operator: total += cell*low;
    // subtract_one: total += (cell - 1)*-low;
    // swap_variable: total += total*-low;
    // drop_statement:
  }
  const pair = [grid.empty, 2];
  // swap_items: const pair = [2, grid.empty];
  // swap_constant: const pair = [grid.empty, 3];
  return total;
  // names total: pair low grid limit
}

const limit = 9, unused = (a) => a;
