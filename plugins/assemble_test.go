package plugins_test

import (
	"encoding/binary"
	"slices"
)

// The modules here are assembled by hand, because a compiler would not emit them: Go keeps its stack in linear
// memory, and puts a loop around every function.

const (
	opUnreachable = 0x00
	opLoop        = 0x03
	opEnd         = 0x0b
	opBranch      = 0x0c
	opCall        = 0x10
	opDrop        = 0x1a
	opConstant    = 0x41
	noResult      = 0x40
	funcref       = 0x70
)

var (
	loopingModule   = assemble(1, []byte{opLoop, noResult, opBranch, 0, opEnd})
	recursingModule = assemble(1, []byte{opCall, 0})
	trappingModule  = assemble(1, []byte{opUnreachable})
	silentModule    = assemble(1, nil)
	hugeModule      = assemble(60_000, nil)
	// This one grows its table by 2^23 null references, for ever.
	tableModule = assemble(1, []byte{
		opLoop, noResult, 0xd0, funcref, opConstant, 0x80, 0x80, 0x80, 0x04, 0xfc, 15, 0, opDrop, opBranch, 0, opEnd,
	})
)

// branchingModule makes 2^60 calls with no loop and a shallow stack.
func branchingModule() []byte {
	var bodies [][]byte
	for next := byte(1); next <= 60; next++ {
		bodies = append(bodies, []byte{opCall, next, opCall, next})
	}
	return assemble(1, append(bodies, nil)...)
}

// assemble makes a module with a memory, a table, and functions that take and give nothing. The first is _start.
func assemble(memoryPages uint64, bodies ...[]byte) []byte {
	sized := func(content ...byte) []byte {
		return append(binary.AppendUvarint(nil, uint64(len(content))), content...)
	}
	section := func(id byte, items ...[]byte) []byte {
		return append([]byte{id}, sized(append([]byte{byte(len(items))}, slices.Concat(items...)...)...)...)
	}
	var signatures, code [][]byte
	for _, body := range bodies {
		signatures = append(signatures, []byte{0})
		code = append(code, sized(slices.Concat([]byte{0}, body, []byte{opEnd})...))
	}
	return slices.Concat([]byte("\x00asm\x01\x00\x00\x00"),
		section(1, []byte{0x60, 0, 0}),
		section(3, signatures...),
		section(4, []byte{funcref, 0, 0}),
		section(5, binary.AppendUvarint([]byte{0}, memoryPages)),
		section(7, append(sized([]byte("_start")...), 0, 0)),
		section(10, code...))
}
