fn scan(grid: &Grid, low: i32) -> (i32, bool) {
    let mut total = cmp::max(low, LIMIT);
    // names low: grid LIMIT
    // swap_builtin: let mut total = cmp::min(low, LIMIT);
    // swap_arguments: let mut total = cmp::max(LIMIT, low);
    // drop_call: let mut total = low;
    for cell in 0..low {
        // swap_operator: for cell in 0..=low {
        if cell < low && !grid.full {
            // negate_condition: if !(cell < low && !grid.full) {
            // drop_operand: if cell < low {
            // swap_member: if cell < low && !grid.empty {
            // add_one: if cell < low + 1 && !grid.full {
            break;
            // swap_jump: continue;
        }
        total += cell - 2i32;
        // swap_operands: total += 2i32 - cell;
        // swap_constant: total += cell - 3i32;
        // subtract_one: total += cell - 2i32 - 1;
        // swap_variable: total += low - 2i32;
        // drop_statement:
    }
    if let Some(top) = grid.top() {
        show(top);
        // names top: total low grid LIMIT
    } else {
        show(total);
        // names total: low grid LIMIT
    }
    fn alone(x: i32) -> i32 {
        x
        // names x: LIMIT
    }
    (-total, grid.empty)
    // swap_items: (grid.empty, -total)
    // drop_operator: (total, grid.empty)
}

const LIMIT: i32 = 9;
