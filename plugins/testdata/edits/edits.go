package edits

func (g *Grid) scan(cells []int, low int) (int, bool) {
	total := max(low, limit)
	// names low: cells g limit
	// swap_builtin: total := min(low, limit)
	// swap_arguments: total := max(limit, low)
	// drop_call: total := low
	for _, cell := range cells {
		// names cells: total low g limit
		if cell < low && !g.full {
			// swap_operator: if cell <= low && !g.full {
			// negate_condition: if !(cell < low && !g.full) {
			// drop_operand: if cell < low {
			// swap_member: if cell < low && !g.empty {
			// add_one: if cell < low + 1 && !g.full {
			break
			// swap_jump: continue
		}
		total += cell - 2
		// swap_operands: total += 2 - cell
		// swap_constant: total += cell - 3
		// subtract_one: total += cell - 2 - 1
		// swap_variable: total += low - 2
		// drop_statement:
	}
	return -total, g.empty
	// names total: low cells g limit
	// swap_items: return g.empty, -total
	// drop_operator: return total, g.empty
}

var limit, unused = 9, func(a int) {}
