package lower

import (
	"fmt"
	"math"
	"slices"

	"bugmap/gpu/internal/driver"
	"bugmap/model/tensor"
)

// plan is the dispatches of one run.
type plan struct {
	Config
	// steps has an item for each dispatch.
	dispatches   []driver.Dispatch
	steps        []step
	scratchBytes [scratchKinds]int
	// table is uploaded before the run. Every layer asks for the same lists, which it holds once.
	table []uint32
	lists []tensor.Range
	// tiled is the last attention laid out, and tiles where its tiles are in the table.
	tiled tiling
	tiles tensor.Range
}

type step struct {
	name  string
	flops float64
}

// buffers are a dispatch's bindings: driver buffers, or scratchKinds.
type buffers = [driver.Bindings]driver.Buffer

// none is the offset of an operand that is absent.
const none = math.MaxUint32

// plan lowers ops, and readies the device's buffers for them. It uses the last plan's memory again, as a fast GPU waits
// for this at every step of decoding.
func (d *Device) plan(ops []tensor.Op) (*plan, error) {
	if err := tensor.Check(ops); err != nil {
		return nil, err
	}
	p := &d.latest
	*p = plan{Config: d.config, dispatches: p.dispatches[:0], steps: p.steps[:0], table: p.table[:0]}
	for len(ops) > 0 {
		count, err := p.lowerHead(ops)
		if err != nil {
			return nil, err
		}
		ops = ops[count:]
	}

	p.need(tableScratch, 4*len(p.table))
	for kind, bytes := range p.scratchBytes {
		if err := d.reserve(scratchKind(kind), bytes); err != nil {
			return nil, err
		}
	}
	for i := range p.dispatches {
		bound := &p.dispatches[i].Buffers
		for slot, buffer := range bound {
			if kind, isScratch := buffer.(scratchKind); isScratch {
				bound[slot] = d.scratch[kind].buffer
			}
		}
	}
	p.placeBarriers()
	if len(p.table) == 0 {
		return p, nil
	}
	return p, d.driver.Write(d.scratch[tableScratch].buffer, 0, bytesOf(p.table))
}

// lowerHead lowers the first op, with those after it that run together with it, and returns how many it took.
func (p *plan) lowerHead(ops []tensor.Op) (int, error) {
	if fused, found := tensor.MatchProjection(ops); found {
		p.project(fused)
		return fused.Ops, nil
	}
	if rope, isRoPE := ops[0].(tensor.RoPE); isRoPE {
		copies := matchCopiesOf(rope.X, ops[1:])
		p.rope(rope, copies)
		return 1 + len(copies), nil
	}
	if copies := matchCopies(ops); len(copies) > 0 {
		p.copyRows(copies)
		return len(copies), nil
	}
	return 1, p.lower(ops[0])
}

func (p *plan) lower(op tensor.Op) error {
	switch op := op.(type) {
	case tensor.Gather:
		p.gather(op)
	case tensor.Add:
		p.elementwise("add", addValues, op.Out, op.A, op.B)
	case tensor.SwiGLU:
		p.elementwise("swiglu", swiGLUValues, op.Out, op.Gate, op.Up)
	case tensor.RMSNorm:
		p.norm(op)
	case tensor.MatMul:
		p.matMulFloat(op)
	case tensor.Attention:
		return p.attention(op)
	case tensor.Pool:
		p.pool(op)
	case tensor.LogProbs:
		p.logProbs(op)
	case tensor.Discard:
	default:
		return fmt.Errorf("the GPU cannot run %T", op)
	}
	return nil
}

// add appends a dispatch, unless it has no work. Parameters are in the order of the shader's block.
func (p *plan) add(name string, kernel driver.Kernel, bound buffers, groups [2]int, flops float64, parameters ...any) {
	if groups[0]*groups[1] == 0 {
		return
	}
	s := driver.Dispatch{Kernel: kernel, Buffers: bound, Groups: groups}
	for i, parameter := range parameters {
		switch value := parameter.(type) {
		case float32:
			s.Parameters[i] = math.Float32bits(value)
		case bool:
			s.Parameters[i] = uint32(bit(value))
		default:
			s.Parameters[i] = uint32(value.(int))
		}
	}
	p.dispatches = append(p.dispatches, s)
	p.steps = append(p.steps, step{name: name, flops: flops})
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func kernel(shader string, constants ...int) driver.Kernel {
	k := driver.Kernel{Shader: shader}
	for i, value := range constants {
		k.Constants[i] = uint32(value)
	}
	return k
}

// tiered picks the build of a shader that uses halves and subgroups, where the tier has them.
func (p *plan) tiered(shader string, constants ...int) driver.Kernel {
	if p.Tier == Half || p.Tier == Coopmat {
		shader += "_half"
	}
	return kernel(shader, constants...)
}

// cooperative specialises a shader for the device's matrices, as coopmat.glsl lays the constants out.
func (p *plan) cooperative(shader string, subgroups int, constants ...int) driver.Kernel {
	m, k := p.Features.Matrix, kernel(shader, constants...)
	threads := subgroups * m.Subgroup
	for i, value := range []int{threads, threads, m.Subgroup, m.M, m.N, m.K} {
		k.Constants[8+i] = uint32(value)
	}
	k.Subgroup = m.Subgroup
	return k
}

// folded lays out a run of workgroups as GROUP in common.glsl counts them.
func folded(groups int) [2]int {
	rows := blocks(groups, driver.MostGroups)
	return [2]int{blocks(groups, max(rows, 1)), rows}
}

// perValue is the workgroups of a shader with one thread a value.
func perValue(count int) [2]int { return folded(blocks(count, 256)) }

func (p *plan) need(kind scratchKind, bytes int) {
	p.scratchBytes[kind] = max(p.scratchBytes[kind], bytes)
}

// list puts words in the table, and returns where.
func (p *plan) list(words []uint32) int {
	for _, known := range p.lists {
		if slices.Equal(p.table[known.Start:known.End], words) {
			return known.Start
		}
	}
	start := len(p.table)
	p.table, p.lists = append(p.table, words...), append(p.lists, tensor.Range{Start: start, End: start + len(words)})
	return start
}
