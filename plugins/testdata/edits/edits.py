import math

LIMIT = 9
UNUSED = 1


class Grid:
    hidden = 0

    def scan(self, cells, low):
        total = max(low, LIMIT)
        # names low: cells self LIMIT
        # swap_builtin: total = min(low, LIMIT)
        # swap_arguments: total = max(LIMIT, low)
        # drop_call: total = low
        for cell in cells:
            # names cells: total low self LIMIT
            if cell < low and not self.full:
                # swap_operator: if cell <= low and not self.full:
                # swap_operator: if cell < low or not self.full:
                # negate_condition: if cell < low and self.full:
                # drop_operand: if cell < low:
                # swap_member: if cell < low and not self.empty:
                # add_one: if cell < low + 1 and not self.full:
                break
                # swap_jump: continue
                # drop_statement: pass
            total = total - cell * 2 - low
            # swap_operands: total = low - (total - cell * 2)
            # swap_constant: total = total - cell * 3 - low
            # subtract_one: total = total - (cell - 1) * 2 - low
            # swap_operator: total += total - cell * 2 - low
            # swap_variable: low = total - cell * 2 - low
        self.empty = True
        # swap_constant: self.empty = False
        # drop_statement:
        squares = [x * x for x in cells]
        # names x: cell total low cells self LIMIT
        return -total, squares
        # names squares: cell total low cells self LIMIT
        # swap_items: return squares, -total
        # drop_operator: return total, squares
