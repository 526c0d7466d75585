package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/gotypes"
)

const (
	lanes       = 4 // float32 values in a register
	vectorBytes = 4 * lanes
	// stepVectors is how many registers a routine fills at once, so that their latencies overlap.
	stepVectors = 4
	stepValues  = stepVectors * lanes

	// generalRegisters stops short of R16 and R17, the linker's; R18, which macOS and Windows reserve;
	// and R27 to R30, which are Go's. Go lets a routine overwrite every vector register.
	generalRegisters = 16
	vectorRegisters  = 32
)

// routine is one function being written. It has no frame and calls nothing.
type routine struct {
	name, declaration string
	signature         *gotypes.Signature
	body              strings.Builder
	// generalsTaken and vectorsTaken count registers, which are never given back.
	generalsTaken, vectorsTaken int
}

// general names a general register.
type general string

// vectors is the numbers of some vector registers.
type vectors []int

func (v vectors) at(index int) vectors { return v[index : index+1] }

func begin(name, signature string) *routine {
	parsed, err := gotypes.ParseSignature("func" + signature)
	if err != nil {
		panic(err)
	}
	return &routine{name: name, declaration: "func " + name + signature, signature: parsed}
}

func (r *routine) assembly() string {
	return fmt.Sprintf(
		"\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n%s\tRET\n",
		r.declaration,
		r.name,
		r.signature.Bytes(),
		r.body.String(),
	)
}

func (r *routine) line(format string, args ...any) { fmt.Fprintf(&r.body, "\t"+format+"\n", args...) }

func (r *routine) label(name string) { fmt.Fprintf(&r.body, "\n%s:\n", name) }

func (r *routine) general() general {
	r.generalsTaken++
	if r.generalsTaken > generalRegisters {
		panic(r.name + " has too few general registers")
	}
	return general(fmt.Sprint("R", r.generalsTaken-1))
}

func (r *routine) vectors(count int) vectors {
	v := make(vectors, count)
	for i := range v {
		v[i] = r.vectorsTaken + i
	}
	r.vectorsTaken += count
	if r.vectorsTaken > vectorRegisters {
		panic(r.name + " has too few vector registers")
	}
	return v
}

func (r *routine) zeros(count int) vectors {
	v := r.vectors(count)
	r.do(zero, v)
	return v
}

// slot is where an argument or a result lies on the stack. avo lays frames out for amd64, whose sizes are the same.
func slot(component gotypes.Component) string {
	resolved, err := component.Resolve()
	if err != nil {
		panic(err)
	}
	return resolved.Addr.Asm()
}

func (r *routine) argument(name string) general {
	register := r.general()
	r.line("MOVD %s, %s", slot(r.signature.Params().Lookup(name)), register)
	return register
}

// broadcastArgument fills a register with a 32-bit argument.
func (r *routine) broadcastArgument(name string) vectors {
	v := r.vectors(1)
	r.line("FMOVS %s, F%d", slot(r.signature.Params().Lookup(name)), v[0])
	r.line("VDUP V%d.S[0], V%[1]d.S4", v[0])
	return v
}

// result returns the first lane of v.
func (r *routine) result(index int, v vectors) {
	r.line("FMOVS F%d, %s", v[0], slot(r.signature.Results().At(index)))
}

// load fills an even number of registers from consecutive memory.
func (r *routine) load(v vectors, from general, offset int) {
	for i := 0; i < len(v); i += 2 {
		r.line("FLDPQ %d(%s), (F%d, F%d)", offset+i*vectorBytes, from, v[i], v[i+1])
	}
}

func (r *routine) store(v vectors, to general) {
	for i := 0; i < len(v); i += 2 {
		r.line("FSTPQ (F%d, F%d), %d(%s)", v[i], v[i+1], i*vectorBytes, to)
	}
}

// loaded returns new registers, filled with one step's values.
func (r *routine) loaded(from general) vectors {
	v := r.vectors(stepVectors)
	r.load(v, from, 0)
	return v
}

func (r *routine) advance(bytes int, pointers ...general) {
	for _, pointer := range pointers {
		r.line("ADD $%d, %s", bytes, pointer)
	}
}

// repeat runs body until count, a positive multiple of step, is used up.
func (r *routine) repeat(label string, count general, step int, body func()) {
	r.label(label)
	body()
	r.line("SUBS $%d, %s", step, count)
	r.line("BGT %s", label)
}

// eachStep repeats body over the argument n, step values at a time, and moves the pointers to floats along.
func (r *routine) eachStep(step int, floats []general, body func()) {
	r.repeat("loop", r.argument("n"), step, func() {
		body()
		r.advance(4*step, floats...)
	})
}

// table declares constants, a register's worth in each row.
func table(name string, rows ...[lanes]float64) string {
	text := "\n"
	for i, row := range rows {
		for lane, value := range row {
			text += fmt.Sprintf(
				"DATA %s<>+%d(SB)/4, $0x%08x // %.7g\n",
				name,
				i*vectorBytes+4*lane,
				math.Float32bits(float32(value)),
				value,
			)
		}
	}
	return text + fmt.Sprintf("GLOBL %s<>(SB), RODATA|NOPTR, $%d\n", name, len(rows)*vectorBytes)
}

// constants loads the rows of a table.
func (r *routine) constants(name string, rows int) vectors {
	address, v := r.general(), r.vectors(rows)
	r.line("MOVD $%s<>(SB), %s", name, address)
	r.load(v, address, 0)
	return v
}
