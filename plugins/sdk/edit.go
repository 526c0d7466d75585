package sdk

import "slices"

// Edit replaces one span of the text. Edits are alternatives: each applies to the text as it was given.
type Edit struct {
	Span
	Kind EditKind `json:"kind"`
	// Replacement is bytes, and so base64 on the wire, because it may quote invalid bytes of the text.
	Replacement []byte `json:"replacement"`
}

// Apply gives a copy of text with the edit made.
func (e Edit) Apply(text []byte) []byte {
	return slices.Concat(text[:e.Start], e.Replacement, text[e.End:])
}

// EditKind names a family of edits. A plugin may add its own, in lower case with underscores.
type EditKind string

// The kinds of edit that the built-in plugins list.
const (
	SwapOperator    EditKind = "swap_operator"    // a < b to a <= b
	SwapVariable    EditKind = "swap_variable"    // to another in scope
	SwapMember      EditKind = "swap_member"      // p.x to p.y, where the function uses both
	SwapConstant    EditKind = "swap_constant"    // 2 to 3, 1 or 0; true to false; to a literal nearby
	AddOne          EditKind = "add_one"          // n to n + 1
	SubtractOne     EditKind = "subtract_one"     // n to n - 1
	NegateCondition EditKind = "negate_condition" // c to !c, and back
	SwapArguments   EditKind = "swap_arguments"   // f(a, b) to f(b, a)
	SwapOperands    EditKind = "swap_operands"    // a - b to b - a
	SwapItems       EditKind = "swap_items"       // (a, b) to (b, a)
	SwapBuiltin     EditKind = "swap_builtin"     // min to max
	SwapJump        EditKind = "swap_jump"        // break to continue
	DropOperand     EditKind = "drop_operand"     // a && b to a
	DropOperator    EditKind = "drop_operator"    // -a to a
	DropCall        EditKind = "drop_call"        // f(a) or a.f() to a
	DropStatement   EditKind = "drop_statement"   // to nothing, or to a statement that does nothing
)
