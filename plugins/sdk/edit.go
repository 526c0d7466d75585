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

// The basic kinds of edit, which the built-in plugins list first.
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

// The further kinds, which reproduce fewer fixes for their number. A language has only those that suit it.
const (
	ReplaceOperator    EditKind = "replace_operator"     // a % b to a & b; a[i] = b to a[i] += b
	SwapKeyword        EditKind = "swap_keyword"         // if to while or else if, and back
	WidenType          EditKind = "widen_type"           // int to long
	ScaleConstant      EditKind = "scale_constant"       // 50 to 52, 48, 100 or 500
	ChangeString       EditKind = "change_string"        // "yes" to "Yes", "YES" or "ye"; 1 to '1'
	ForceCondition     EditKind = "force_condition"      // c to true or false
	AddCondition       EditKind = "add_condition"        // c to c || n == 0, or c && a test nearby
	AddGuard           EditKind = "add_guard"            // p.ok to p != null && p.ok
	Regroup            EditKind = "regroup"              // a + b % c to (a + b) % c, and back; f(a) + b to f(a + b)
	AddArgument        EditKind = "add_argument"         // f(a) to f(a, b) or f(1, a)
	DropItem           EditKind = "drop_item"            // f(a, b) to f(a); [a, b] to [b]
	SwapStatements     EditKind = "swap_statements"      // with the next
	MoveStatement      EditKind = "move_statement"       // out of the end of its block, or into the block before it
	CopyStatement      EditKind = "copy_statement"       // puts in a copy of one nearby
	AddJump            EditKind = "add_jump"             // ends a branch with break or continue
	SwapRepeated       EditKind = "swap_repeated"        // a[i] + b[i] to a[j] + b[j]
	TradeVariables     EditKind = "trade_variables"      // a[i][j] to a[j][i]
	SwapFunction       EditKind = "swap_function"        // to another that is called nearby
	SwapExpression     EditKind = "swap_expression"      // a term to another nearby
	ConstantToVariable EditKind = "constant_to_variable" // 3 to n
	ValueToConstant    EditKind = "value_to_constant"    // n to 0 or 1
	DropAccess         EditKind = "drop_access"          // a[i] to a or i; a.b to a or b
	AddCall            EditKind = "add_call"             // a to abs(a) or a.copy()
	AddCast            EditKind = "add_cast"             // a * b to (long) a * b
	AddOperator        EditKind = "add_operator"         // a to -a
	AddOperand         EditKind = "add_operand"          // a to a % m, a + b, a - b or a / 2
	AddIndex           EditKind = "add_index"            // i to a[i]
	KeepExtreme        EditKind = "keep_extreme"         // a = b to a = max(a, b)
)
