package vulkan

import (
	"errors"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
)

// device is an open adapter, with one queue.
type device struct {
	*physical
	device, queue, commandPool vk.Handle
	// failed is the first error of the queue. Nothing is submitted after it.
	failed error

	memory
	pipelines
	descriptors
	transfer   *recording
	recordings []*recording // of the last run, slice by slice
}

func (p *physical) open(pipelineCache []byte) (driver.Driver, error) {
	priority := float32(1)
	info := vk.DeviceCreateInfo{
		Header: vk.Header{SType: vk.TypeDeviceCreateInfo, PNext: p.features.PNext}, QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			Header:           header(vk.TypeDeviceQueueCreateInfo),
			QueueFamilyIndex: p.queueFamily,
			QueueCount:       1,
			PQueuePriorities: &priority,
		},
	}
	info.EnabledExtensionCount, info.PpEnabledExtensionNames = cStrings(p.extensions...)
	handle, err := p.CreateDevice.Create(p.handle, &info, nil)
	if err != nil {
		return nil, err
	}
	d := &device{physical: p, device: handle}
	d.GetDeviceQueue.Call(d.device, p.queueFamily, 0, &d.queue)
	if err := d.start(pipelineCache); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *device) start(pipelineCache []byte) (err error) {
	pool := vk.CommandPoolCreateInfo{
		Header:           header(vk.TypeCommandPoolCreateInfo),
		Flags:            vk.CommandPoolCreateResetCommandBuffer,
		QueueFamilyIndex: d.queueFamily,
	}
	if d.commandPool, err = d.CreateCommandPool.Create(d.device, &pool, nil); err != nil {
		return err
	}
	if d.transfer, err = d.newRecording(); err != nil {
		return err
	}
	if err := d.startPipelines(pipelineCache); err != nil {
		return err
	}
	return d.startMemory()
}

// hung means that the queue may still be using every object, so none can be destroyed.
func (d *device) hung() bool { return errors.Is(d.failed, vk.Timeout) }

// Close implements driver.Driver. Destroying a null handle is allowed, so it also undoes half a start.
func (d *device) Close() {
	if d.transfer != nil {
		_ = d.wait(d.transfer) // only a hang matters now
	}
	if d.hung() {
		d.abandoned = true
		return
	}
	d.QueueWaitIdle.Call(d.queue)
	for b := range d.buffers {
		d.Free(b)
	}
	d.closePipelines()
	for _, r := range append(d.recordings, d.transfer) {
		if r != nil {
			d.DestroyFence.Call(d.device, r.fence, nil)
		}
	}
	d.DestroyCommandPool.Call(d.device, d.commandPool, nil)
	d.DestroyDevice.Call(d.device, nil)
}
