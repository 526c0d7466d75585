package main

import (
	"fmt"
	"strings"
)

// instruction is vector arithmetic, most of which Go's assembler lacks. It is written as a WORD with Arm's
// syntax beside it, and .ci/run checks that GNU as makes the one from the other.
type instruction struct {
	bits uint32
	// syntax has D, N and M for the numbers of the registers, the destination first, and L for a lane.
	syntax string
}

var (
	fabs   = instruction{0x4ea0f800, "fabs vD.4s, vN.4s"}
	fadd   = instruction{0x4e20d400, "fadd vD.4s, vN.4s, vM.4s"}
	faddp  = instruction{0x6e20d400, "faddp vD.4s, vN.4s, vM.4s"}
	fcvtl  = instruction{0x0e217800, "fcvtl vD.4s, vN.4h"}
	fcvtns = instruction{0x4e21a800, "fcvtns vD.4s, vN.4s"}
	fdiv   = instruction{0x6e20fc00, "fdiv vD.4s, vN.4s, vM.4s"}
	fmax   = instruction{0x4e20f400, "fmax vD.4s, vN.4s, vM.4s"}
	fmaxv  = instruction{0x6e30f800, "fmaxv sD, vN.4s"}
	fmla   = instruction{0x4e20cc00, "fmla vD.4s, vN.4s, vM.4s"}
	fmls   = instruction{0x4ea0cc00, "fmls vD.4s, vN.4s, vM.4s"}
	fmul   = instruction{0x6e20dc00, "fmul vD.4s, vN.4s, vM.4s"}
	fneg   = instruction{0x6ea0f800, "fneg vD.4s, vN.4s"}
	fsub   = instruction{0x4ea0d400, "fsub vD.4s, vN.4s, vM.4s"}
	scvtf  = instruction{0x4e21d800, "scvtf vD.4s, vN.4s"}

	add    = instruction{0x4ea08400, "add vD.4s, vN.4s, vM.4s"}
	addp   = instruction{0x4ea0bc00, "addp vD.4s, vN.4s, vM.4s"}
	addv   = instruction{0x4eb1b800, "addv sD, vN.4s"}
	sadalp = instruction{0x4e606800, "sadalp vD.4s, vN.8h"}
	smlal  = instruction{0x0e208000, "smlal vD.8h, vN.8b, vM.8b"}
	smlal2 = instruction{0x4e208000, "smlal2 vD.8h, vN.16b, vM.16b"}
	smull  = instruction{0x0e20c000, "smull vD.8h, vN.8b, vM.8b"}
	smull2 = instruction{0x4e20c000, "smull2 vD.8h, vN.16b, vM.16b"}
	umax   = instruction{0x6ea06400, "umax vD.4s, vN.4s, vM.4s"}
	umaxv  = instruction{0x6eb0a800, "umaxv sD, vN.4s"}

	zero       = instruction{0x6f00e400, "movi vD.2d, #0"}
	orr        = instruction{0x4ea01c00, "orr vD.16b, vN.16b, vM.16b"}
	ext8       = instruction{0x6e004000, "ext vD.16b, vN.16b, vM.16b, #8"}
	rev64      = instruction{0x4ea00800, "rev64 vD.4s, vN.4s"}
	shl23      = instruction{0x4f375400, "shl vD.4s, vN.4s, #23"}
	shll       = instruction{0x2e613800, "shll vD.4s, vN.4h, #16"}
	shll2      = instruction{0x6e613800, "shll2 vD.4s, vN.8h, #16"}
	evenHalves = instruction{0x4e401800, "uzp1 vD.8h, vN.8h, vM.8h"}
	evenBytes  = instruction{0x4e001800, "uzp1 vD.16b, vN.16b, vM.16b"}

	minusEight  = instruction{0x4f05f400, "fmov vD.4s, #-8.0"}
	widenBytes  = instruction{0x2f08a400, "uxtl vD.8h, vN.8b"}
	widenHalves = instruction{0x2f10a400, "uxtl vD.4s, vN.4h"}

	shiftBytesLeft4  = instruction{0x4f0c5400, "shl vD.16b, vN.16b, #4"}
	shiftBytesRight4 = instruction{0x6f0c0400, "ushr vD.16b, vN.16b, #4"}

	fmlaBy = instruction{0x4f801000, "fmla vD.4s, vN.4s, vM.s[L]"}
	fmulBy = instruction{0x4f809000, "fmul vD.4s, vN.4s, vM.s[L]"}
	sdotBy = instruction{0x4f80e000, "sdot vD.4s, vN.16b, vM.4b[L]"}
)

// lane chooses which four bytes of its last register the instruction takes.
func (in instruction) lane(index int) instruction {
	return instruction{
		in.bits | uint32(index&1<<21|index>>1<<11),
		strings.Replace(in.syntax, "L", fmt.Sprint(index), 1),
	}
}

// do emits the instruction once for each register of its longest operand. Shorter operands repeat.
func (r *routine) do(in instruction, operands ...vectors) {
	count := 0
	for _, operand := range operands {
		count = max(count, len(operand))
	}
	for i := range count {
		bits, syntax := in.bits, in.syntax
		for position, operand := range operands {
			register := operand[i%len(operand)]
			bits |= uint32(register) << []int{0, 5, 16}[position]
			syntax = strings.Replace(syntax, "DNM"[position:position+1], fmt.Sprint(register), 1)
		}
		r.line("WORD $0x%08x // %s", bits, syntax)
	}
}

// fold combines the registers of v, a power of two of them, and returns the first, which holds the result.
func (r *routine) fold(combine instruction, v vectors) vectors {
	for half := len(v) / 2; half > 0; half /= 2 {
		r.do(combine, v[:half], v[:half], v[half:2*half])
	}
	return v[:1]
}

// total adds up every float of v, and returns the register that holds the sum in its first lane.
func (r *routine) total(v vectors) vectors {
	sum := r.fold(fadd, v)
	r.do(faddp, sum, sum, sum)
	r.do(faddp, sum, sum, sum)
	return sum
}
