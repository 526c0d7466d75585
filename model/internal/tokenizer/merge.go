package tokenizer

import "container/heap"

// merge is what a pair of tokens becomes. Lower ranks merge first.
type merge struct{ rank, id int32 }

// word merges one piece of text. A linked list and a queue keep a very long piece at n log n.
type word struct {
	symbols []symbol
	queue   queue
}

type symbol struct {
	Token
	previous, next int // -1 at the ends
}

type candidate struct {
	merge
	left int
	pair [2]int32
}

func (w *word) appendTokens(tokens []Token, t *Tokenizer, text string, p piece) []Token {
	w.symbols, w.queue = w.symbols[:0], w.queue[:0]
	for i := p.start; i < p.end; i++ {
		if id, n := t.byteIDs[text[i]], len(w.symbols); id != noToken {
			w.symbols = append(w.symbols, symbol{Token{id, i, i + 1}, n - 1, n + 1})
		}
	}
	if len(w.symbols) == 0 {
		return tokens
	}
	w.symbols[len(w.symbols)-1].next = -1
	for i := range w.symbols {
		w.consider(t, i)
	}

	for len(w.queue) > 0 {
		c := heap.Pop(&w.queue).(candidate)
		if w.pairAt(c.left) != c.pair {
			continue // one of the two has merged since
		}
		left := &w.symbols[c.left]
		right := &w.symbols[left.next]
		left.ID, left.End, left.next = c.id, right.End, right.next
		right.ID = noToken
		if left.next >= 0 {
			w.symbols[left.next].previous = c.left
		}
		w.consider(t, left.previous)
		w.consider(t, c.left)
	}

	for i := 0; i >= 0; i = w.symbols[i].next {
		tokens = append(tokens, w.symbols[i].Token)
	}
	return tokens
}

func (w *word) pairAt(left int) [2]int32 {
	if left < 0 || w.symbols[left].next < 0 {
		return [2]int32{noToken, noToken}
	}
	return [2]int32{w.symbols[left].ID, w.symbols[w.symbols[left].next].ID}
}

func (w *word) consider(t *Tokenizer, left int) {
	pair := w.pairAt(left)
	if m, found := t.merges[pair]; found {
		heap.Push(&w.queue, candidate{m, left, pair})
	}
}

// queue is a heap of candidates: the lowest rank first, and of those the leftmost.
type queue []candidate

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(c any)   { *q = append(*q, c.(candidate)) }

func (q queue) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].left < q[j].left
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
