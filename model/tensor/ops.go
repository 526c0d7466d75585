package tensor

// Op is one step of a computation. An output may be the very same view as an input only where the
// op says so, and overlaps no input otherwise.
type Op interface {
	// operands lists the tensors that the op reads and writes. Absent ones are zero.
	operands() (reads, writes []Tensor)
	check() error
}

// Gather sets Out[i] to Table[Rows[i]].
type Gather struct {
	Out, Table Tensor
	Rows       []int32
}

// CopyRows copies In to Out.
type CopyRows struct{ Out, In Tensor }

// Add sets Out to A + B. Out may be either.
type Add struct{ Out, A, B Tensor }

// RMSNorm divides each run of Gain.Cols values by its root mean square, and multiplies it by Gain.
// A gain narrower than a row normalises each head on its own. Out may be In.
type RMSNorm struct {
	Out, In, Gain Tensor
	Epsilon       float32
}

// SwiGLU sets Out to silu(Gate) * Up. Out may be either.
type SwiGLU struct{ Out, Gate, Up Tensor }

// MatMul sets Out to Scale * A * B + Bias, or with Accumulate adds that to Out.
// A constant may only be B, with TransposeB and without TransposeA: each of its rows makes one column.
type MatMul struct {
	Out, A, B              Tensor
	TransposeA, TransposeB bool
	// Bias is an optional single row.
	Bias Tensor
	// Scale is taken as 1 when zero.
	Scale      float32
	Accumulate bool
}

// Factor is Scale, with its default applied.
func (op MatMul) Factor() float32 {
	if op.Scale == 0 {
		return 1
	}
	return op.Scale
}

// Depth is the length of the sums.
func (op MatMul) Depth() int {
	if op.TransposeA {
		return op.A.rows
	}
	return op.A.cols
}

// RoPE rotates every head of X in place. A head is 2*len(Frequencies) wide, and its value i pairs
// with value i+len(Frequencies), turning by Positions[row] * Frequencies[i] radians.
type RoPE struct {
	X           Tensor
	Positions   []int32
	Frequencies []float32
}

// Attention is scaled dot-product attention. Q and Out hold Heads heads side by side; K and V hold
// KVHeads, each shared by a run of query heads. Rows outside every sequence are left alone.
type Attention struct {
	Out, Q, K, V   Tensor
	Heads, KVHeads int
	// Sequences are in the order of their queries, and share none.
	Sequences []Sequence
	// Causal lines the queries up with the last keys, and hides from each query the keys after its own.
	Causal bool
	// Probabilities optionally receives the weights: one row per query and head (query*Heads + head),
	// one column per key of the sequence, then zeros.
	Probabilities Tensor
}

// HeadWidth is the width of one head.
func (op Attention) HeadWidth() int { return op.Q.cols / op.Heads }

// Sequence is a run of queries, and the rows of K and V that they see, in order.
type Sequence struct {
	Queries Range
	Keys    []Range
}

// KeyCount is the number of keys in all ranges.
func (s Sequence) KeyCount() int {
	count := 0
	for _, keys := range s.Keys {
		count += keys.Len()
	}
	return count
}

// Pool sets Out[i] to the rows Ranges[i] of In, reduced column by column. An empty range gives zeros.
type Pool struct {
	Out, In Tensor
	Ranges  []Range
	Mode    PoolMode
}

// PoolMode is how Pool reduces rows.
type PoolMode int

// The reductions of Pool.
const (
	PoolSum PoolMode = iota
	PoolMean
	PoolMax
	PoolLast
)

// LogProbs summarises softmax(Hidden * Vocabulary^T) row by row, and never holds all the logits.
// Vocabulary is a constant, and Out has LogProbsWidth columns.
type LogProbs struct {
	Out, Hidden, Vocabulary Tensor
	Targets                 []int32
}

// The columns of the output of LogProbs. Logarithms are natural.
const (
	TargetLogProb = iota
	Entropy
	BestToken
	BestLogProb
	LogProbsWidth
)

// Discard says that nothing reads X before writing it again. That lets a device fuse the ops around
// an intermediate result, and never store it.
type Discard struct{ X Tensor }

func list(tensors ...Tensor) []Tensor { return tensors }

func (op Gather) operands() (reads, writes []Tensor) { return list(op.Table), list(op.Out) }

func (op CopyRows) operands() (reads, writes []Tensor) { return list(op.In), list(op.Out) }

func (op Add) operands() (reads, writes []Tensor) { return list(op.A, op.B), list(op.Out) }

func (op RMSNorm) operands() (reads, writes []Tensor) { return list(op.In, op.Gain), list(op.Out) }

func (op SwiGLU) operands() (reads, writes []Tensor) { return list(op.Gate, op.Up), list(op.Out) }

func (op MatMul) operands() (reads, writes []Tensor) {
	if op.Accumulate {
		return list(op.A, op.B, op.Bias, op.Out), list(op.Out)
	}
	return list(op.A, op.B, op.Bias), list(op.Out)
}

func (op RoPE) operands() (reads, writes []Tensor) { return list(op.X), list(op.X) }

func (op Attention) operands() (reads, writes []Tensor) {
	return list(op.Q, op.K, op.V), list(op.Out, op.Probabilities)
}

func (op Pool) operands() (reads, writes []Tensor) { return list(op.In), list(op.Out) }

func (op LogProbs) operands() (reads, writes []Tensor) {
	return list(op.Hidden, op.Vocabulary), list(op.Out)
}

func (op Discard) operands() (reads, writes []Tensor) { return nil, nil }
