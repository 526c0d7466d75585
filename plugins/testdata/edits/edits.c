int limit, unused;
int other(int total);

int scan(struct grid *grid, int low) {
  int total = fmax(low, limit);
  // names low: grid limit
  // swap_builtin: int total = fmin(low, limit);
  // swap_arguments: int total = fmax(limit, low);
  // drop_call: int total = low;
  for (int cell = 0; cell < 5; cell++) {
    if (cell < low && !grid->full)
      // swap_operator: if (cell <= low && !grid->full)
      // negate_condition: if (!(cell < low && !grid->full))
      // drop_operand: if (cell < low)
      // swap_member: if (cell < low && !grid->empty)
      // add_one: if (cell < low + 1 && !grid->full)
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
  int pair[] = {grid->empty, 2};
  // swap_items: int pair[] = {2, grid->empty};
  // swap_constant: int pair[] = {grid->empty, 3};
  return total;
  // names total: pair low grid limit
}
