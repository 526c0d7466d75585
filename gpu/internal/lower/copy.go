package lower

import "bugmap/model/tensor"

// matchCopies gives the copies at the head of ops that one dispatch can make: those from one buffer to ever later rows
// of another.
func matchCopies(ops []tensor.Op) (copies []tensor.CopyRows) {
	for _, op := range ops {
		next, isCopy := op.(tensor.CopyRows)
		if !isCopy || len(copies) > 0 && !canFollow(copies[len(copies)-1], next) {
			break
		}
		copies = append(copies, next)
	}
	return copies
}

func canFollow(last, next tensor.CopyRows) bool {
	from, to := bufferOf(next.In), bufferOf(next.Out)
	return from != to && from == bufferOf(last.In) && to == bufferOf(last.Out) &&
		next.Out.FirstRow() >= last.Out.FirstRow()+last.Out.Rows()
}

// matchCopiesOf is matchCopies, if those take each row of x in order, to another buffer.
func matchCopiesOf(x tensor.Tensor, ops []tensor.Op) []tensor.CopyRows {
	copies := matchCopies(ops)
	next := x.FirstRow()
	for _, c := range copies {
		if bufferOf(c.In) != bufferOf(x) || bufferOf(c.Out) == bufferOf(x) || c.In.FirstRow() != next {
			return nil
		}
		next += c.In.Rows()
	}
	if next != x.FirstRow()+x.Rows() {
		return nil
	}
	return copies
}

// rowPairs says where each row goes, and where it comes from. With that in the table, a dispatch stays the same as a
// cache of keys and values fills.
func rowPairs(copies []tensor.CopyRows) (pairs []uint32) {
	for _, c := range copies {
		for i := range c.Out.Rows() {
			pairs = append(pairs, uint32(c.Out.FirstRow()+i), uint32(c.In.FirstRow()+i))
		}
	}
	return pairs
}

func (p *plan) copyRows(copies []tensor.CopyRows) {
	pairs, first := rowPairs(copies), copies[0]
	count := len(pairs) / 2 * first.Out.Cols()
	bound := buffers{0: bufferOf(first.Out), 2: bufferOf(first.In), 3: tableScratch}
	p.add("copy", kernel("copy"), bound, perValue(count), 0, count, first.Out.Cols(), p.list(pairs))
}
