//go:build egl && linux && cgo

package opengl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unsafe"

	"github.com/go-gl/gl/v4.3-core/gl"

	"bugmap/gpu/internal/driver"
)

type device struct {
	*thread
	programs map[driver.Kernel]uint32
}

// buffer is a pointer, so that a name that OpenGL hands out again is still another buffer.
type buffer struct{ name uint32 }

const parameterBytes = int(unsafe.Sizeof(driver.Dispatch{}.Parameters))

func newDevice(t *thread) *device {
	t.do(func() {
		var parameters uint32
		gl.GenBuffers(1, &parameters)
		gl.BindBufferBase(gl.UNIFORM_BUFFER, 0, parameters)
		gl.BufferData(gl.UNIFORM_BUFFER, parameterBytes, nil, gl.STREAM_DRAW)
	})
	return &device{thread: t, programs: map[driver.Kernel]uint32{}}
}

// try runs work on the context's thread, and returns its error or else OpenGL's.
func (d *device) try(work func() error) (err error) {
	d.do(func() { err = cmp.Or(work(), lastError()) })
	return err
}

func lastError() error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return errors.New("it ran out of memory")
	case gl.CONTEXT_LOST:
		return errors.New("the device was lost")
	default:
		return fmt.Errorf("OpenGL error %#x", code)
	}
}

// onBuffer runs work with a buffer bound, after all that shaders wrote.
func (d *device) onBuffer(b driver.Buffer, work func()) error {
	return d.try(func() error {
		gl.MemoryBarrier(gl.BUFFER_UPDATE_BARRIER_BIT)
		gl.BindBuffer(gl.SHADER_STORAGE_BUFFER, b.(*buffer).name)
		work()
		return nil
	})
}

// NewBuffer implements driver.Driver.
func (d *device) NewBuffer(bytes int) (driver.Buffer, error) {
	b := &buffer{}
	d.do(func() { gl.GenBuffers(1, &b.name) })
	if err := d.onBuffer(b, func() {
		gl.BufferData(gl.SHADER_STORAGE_BUFFER, bytes, nil, gl.STATIC_COPY)
		gl.ClearBufferData(gl.SHADER_STORAGE_BUFFER, gl.R32UI, gl.RED_INTEGER, gl.UNSIGNED_INT, nil)
	}); err != nil {
		d.Free(b)
		return nil, err
	}
	return b, nil
}

// Write implements driver.Driver.
func (d *device) Write(b driver.Buffer, offset int, data []byte) error {
	return d.onBuffer(b, func() { gl.BufferSubData(gl.SHADER_STORAGE_BUFFER, offset, len(data), gl.Ptr(data)) })
}

// Read implements driver.Driver.
func (d *device) Read(b driver.Buffer, offset int, data []byte) error {
	return d.onBuffer(b, func() { gl.GetBufferSubData(gl.SHADER_STORAGE_BUFFER, offset, len(data), gl.Ptr(data)) })
}

// Free implements driver.Driver.
func (d *device) Free(handle driver.Buffer) {
	b := handle.(*buffer)
	d.do(func() { gl.DeleteBuffers(1, &b.name) })
	b.name = 0
}

// Run implements driver.Driver.
func (d *device) Run(ctx context.Context, work [][]driver.Dispatch, timed bool) (durations []time.Duration, err error) {
	for _, dispatches := range work {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := d.try(func() error {
			defer gl.Finish()
			for i := range dispatches {
				launch, err := d.prepare(&dispatches[i], i == 0 || timed)
				if err != nil {
					return err
				}
				if timed {
					durations = append(durations, timeOnDevice(launch))
				} else {
					launch()
				}
			}
			return nil
		}); err != nil {
			return nil, err
		}
	}
	return durations, nil
}

func (d *device) prepare(dispatch *driver.Dispatch, barrier bool) (launch func(), err error) {
	program, err := d.program(dispatch.Kernel)
	if err != nil {
		return nil, err
	}
	if barrier || dispatch.Barrier {
		gl.MemoryBarrier(gl.SHADER_STORAGE_BARRIER_BIT)
	}
	gl.UseProgram(program)
	for slot, bound := range dispatch.Buffers {
		if b, used := bound.(*buffer); used {
			gl.BindBufferBase(gl.SHADER_STORAGE_BUFFER, uint32(slot), b.name)
		}
	}
	parameters := dispatch.Parameters // cgo refuses a pointer into a struct that holds Go pointers
	gl.BufferSubData(gl.UNIFORM_BUFFER, 0, parameterBytes, unsafe.Pointer(&parameters))
	return func() { gl.DispatchCompute(uint32(dispatch.Groups[0]), uint32(dispatch.Groups[1]), 1) }, nil
}

func timeOnDevice(launch func()) time.Duration {
	var query uint32
	var nanoseconds uint64
	gl.GenQueries(1, &query)
	defer gl.DeleteQueries(1, &query)
	gl.BeginQuery(gl.TIME_ELAPSED, query)
	launch()
	gl.EndQuery(gl.TIME_ELAPSED)
	gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, &nanoseconds)
	return time.Duration(nanoseconds)
}

func (d *device) program(kernel driver.Kernel) (uint32, error) {
	if program, found := d.programs[kernel]; found {
		return program, nil
	}
	source, err := Source(kernel)
	if err != nil {
		return 0, err
	}
	sources, free := gl.Strs(source + "\x00")
	defer free()
	program := gl.CreateShaderProgramv(gl.COMPUTE_SHADER, 1, sources)
	var linked, length int32
	gl.GetProgramiv(program, gl.LINK_STATUS, &linked)
	if linked == gl.FALSE {
		log := make([]byte, 300)
		gl.GetProgramInfoLog(program, int32(len(log)), &length, &log[0])
		gl.DeleteProgram(program)
		return 0, fmt.Errorf(
			"the shader %s did not compile: %s",
			kernel.Shader,
			strings.Join(strings.Fields(string(log[:length])), " "),
		)
	}
	d.programs[kernel] = program
	return program, nil
}

// PipelineCache implements driver.Driver. OpenGL drivers keep their own.
func (*device) PipelineCache() []byte { return nil }

// Close implements driver.Driver. Every object goes with its context.
func (d *device) Close() { d.stop() }
