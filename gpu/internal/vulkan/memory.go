package vulkan

import (
	"errors"
	"slices"
	"unsafe"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
)

const (
	stagingBytes = 4 << 20
	hostMemory   = vk.MemoryPropertyHostVisible | vk.MemoryPropertyHostCoherent
)

type memory struct {
	memoryTypes []vk.MemoryType
	buffers     map[*buffer]struct{}
	// staging carries every transfer, and mapped is its memory.
	staging *buffer
	mapped  []byte
}

// buffer has an allocation of its own: a model has a few hundred, and drivers allow 4,096.
type buffer struct {
	handle, memory vk.Handle
	bytes          int
}

func (d *device) startMemory() (err error) {
	var properties vk.PhysicalDeviceMemoryProperties
	d.GetPhysicalDeviceMemoryProperties.Call(d.handle, &properties)
	d.memoryTypes, d.buffers = properties.MemoryTypes[:properties.MemoryTypeCount], map[*buffer]struct{}{}

	if d.staging, err = d.allocate(stagingBytes, hostMemory|vk.MemoryPropertyHostCached, hostMemory); err != nil {
		return err
	}
	var mapped *byte
	if err := d.MapMemory.Try(d.device, d.staging.memory, 0, stagingBytes, 0, &mapped); err != nil {
		return err
	}
	d.mapped = unsafe.Slice(mapped, stagingBytes)
	return nil
}

// allocate makes a buffer in the first memory that has one of the given sets of properties, and room.
func (d *device) allocate(bytes int, preferences ...uint32) (*buffer, error) {
	handle, err := d.CreateBuffer.Create(d.device, &vk.BufferCreateInfo{
		Header: header(vk.TypeBufferCreateInfo), Size: uint64(bytes),
		Usage: vk.BufferUsageStorageBuffer | vk.BufferUsageTransferSrc | vk.BufferUsageTransferDst,
	}, nil)
	if err != nil {
		return nil, err
	}
	b := &buffer{handle: handle, bytes: bytes}
	d.buffers[b] = struct{}{}
	if err := d.back(b, preferences); err != nil {
		d.Free(b)
		return nil, err
	}
	return b, nil
}

func (d *device) back(b *buffer, preferences []uint32) error {
	err := errors.New("it has no suitable kind of memory")
	var needs vk.MemoryRequirements
	d.GetBufferMemoryRequirements.Call(d.device, b.handle, &needs)
	for _, wanted := range preferences {
		for index, offered := range d.memoryTypes {
			if needs.MemoryTypeBits>>index&1 == 0 || offered.PropertyFlags&wanted != wanted {
				continue
			}
			info := vk.MemoryAllocateInfo{
				Header:          header(vk.TypeMemoryAllocateInfo),
				AllocationSize:  needs.Size,
				MemoryTypeIndex: uint32(index),
			}
			b.memory, err = d.AllocateMemory.Create(d.device, &info, nil)
			if err == nil {
				return d.BindBufferMemory.Try(d.device, b.handle, b.memory, 0)
			}
			if !errors.Is(err, vk.ErrorOutOfDeviceMemory) {
				return err
			}
		}
	}
	return err
}

// bufferMemory lists the kinds of memory for buffers, the best first. An integrated GPU may have only a few hundred
// megabytes of its own.
func (p *physical) bufferMemory() []uint32 {
	if p.sharesMemory {
		return []uint32{vk.MemoryPropertyDeviceLocal, hostMemory}
	}
	return []uint32{vk.MemoryPropertyDeviceLocal}
}

// NewBuffer implements driver.Driver.
func (d *device) NewBuffer(bytes int) (driver.Buffer, error) {
	b, err := d.allocate(bytes, d.bufferMemory()...)
	if err != nil {
		return nil, err
	}
	if err := d.runTransfer(
		func(commands vk.Handle) { d.CmdFillBuffer.Call(commands, b.handle, 0, bytes, 0) },
	); err != nil {
		d.Free(b)
		return nil, err
	}
	return b, nil
}

// Free implements driver.Driver.
func (d *device) Free(handle driver.Buffer) {
	b := handle.(*buffer)
	_ = d.wait(d.transfer) // the queue keeps its error for the next call
	if _, live := d.buffers[b]; !live || d.hung() {
		return
	}
	delete(d.buffers, b)
	d.forgetDescriptors()
	d.DestroyBuffer.Call(d.device, b.handle, nil)
	d.FreeMemory.Call(d.device, b.memory, nil)
}

// Write implements driver.Driver. It does not wait for its last copy, so the next run can be submitted right behind it.
func (d *device) Write(target driver.Buffer, offset int, data []byte) error {
	for chunk := range slices.Chunk(data, stagingBytes) {
		if err := d.wait(d.transfer); err != nil {
			return err
		}
		copy(d.mapped, chunk)
		if err := d.startCopy(d.staging, 0, target.(*buffer), offset, len(chunk)); err != nil {
			return err
		}
		offset += len(chunk)
	}
	return nil
}

// Read implements driver.Driver.
func (d *device) Read(source driver.Buffer, offset int, data []byte) error {
	for chunk := range slices.Chunk(data, stagingBytes) {
		if err := d.startCopy(source.(*buffer), offset, d.staging, 0, len(chunk)); err != nil {
			return err
		}
		if err := d.wait(d.transfer); err != nil {
			return err
		}
		offset += copy(chunk, d.mapped)
	}
	return nil
}

func (d *device) startCopy(from *buffer, fromOffset int, to *buffer, toOffset, bytes int) error {
	region := vk.BufferCopy{SrcOffset: uint64(fromOffset), DstOffset: uint64(toOffset), Size: uint64(bytes)}
	return d.startTransfer(
		func(commands vk.Handle) { d.CmdCopyBuffer.Call(commands, from.handle, to.handle, 1, &region) },
	)
}

func (d *device) runTransfer(record func(commands vk.Handle)) error {
	if err := d.startTransfer(record); err != nil {
		return err
	}
	return d.wait(d.transfer)
}

func (d *device) startTransfer(record func(commands vk.Handle)) error {
	if err := d.wait(d.transfer); err != nil {
		return err
	}
	err := d.record(d.transfer, func(commands vk.Handle) error {
		record(commands)
		d.barrier(commands, vk.PipelineStageTransfer, vk.AccessTransferWrite, vk.PipelineStageHost, vk.AccessHostRead)
		return nil
	})
	if err != nil {
		return err
	}
	d.submit(d.transfer)
	return d.failed
}

// room is the size of the largest heap that weights could go in.
func (p *physical) room() (bytes int64) {
	var properties vk.PhysicalDeviceMemoryProperties
	p.GetPhysicalDeviceMemoryProperties.Call(p.handle, &properties)
	for _, kind := range properties.MemoryTypes[:properties.MemoryTypeCount] {
		if slices.ContainsFunc(
			p.bufferMemory(),
			func(wanted uint32) bool { return kind.PropertyFlags&wanted == wanted },
		) {
			bytes = max(bytes, int64(properties.MemoryHeaps[kind.HeapIndex].Size))
		}
	}
	return bytes
}
