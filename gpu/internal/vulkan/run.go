package vulkan

import (
	"cmp"
	"context"
	"slices"
	"time"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
)

const (
	// inFlight submissions keep the device busy, and still let a cancel take effect at once.
	inFlight = 2
	// patience is how long one submission may take before the device counts as hung.
	patience = time.Minute
)

// recording is a command buffer, and the fence that says when it has run.
type recording struct {
	commands, fence vk.Handle
	pending         bool
	// dispatches is what it holds. A batch of the same shape submits it again as it is.
	dispatches []driver.Dispatch
}

func (d *device) newRecording() (*recording, error) {
	commands, err := d.AllocateCommandBuffers.Create(d.device, &vk.CommandBufferAllocateInfo{
		Header: header(vk.TypeCommandBufferAllocateInfo), CommandPool: d.commandPool, CommandBufferCount: 1,
	})
	if err != nil {
		return nil, err
	}
	fence, err := d.CreateFence.Create(d.device, &vk.FenceCreateInfo{Header: header(vk.TypeFenceCreateInfo)}, nil)
	return &recording{commands: commands, fence: fence}, err
}

// record fills a command buffer, which starts by waiting for all that was submitted before it.
func (d *device) record(r *recording, fill func(commands vk.Handle) error) error {
	if d.failed != nil {
		return d.failed
	}
	r.dispatches = nil
	err := d.BeginCommandBuffer.Try(
		r.commands,
		&vk.CommandBufferBeginInfo{Header: header(vk.TypeCommandBufferBeginInfo)},
	)
	if err != nil {
		return err
	}
	const stages, writes = vk.PipelineStageTransfer | vk.PipelineStageComputeShader, vk.AccessTransferWrite | vk.AccessShaderWrite
	d.barrier(r.commands, stages, writes, stages, writes|vk.AccessTransferRead|vk.AccessShaderRead)
	return cmp.Or(fill(r.commands), d.EndCommandBuffer.Try(r.commands))
}

func (d *device) barrier(commands vk.Handle, fromStages, fromAccess, toStages, toAccess uint32) {
	barrier := vk.MemoryBarrier{
		Header:        header(vk.TypeMemoryBarrier),
		SrcAccessMask: fromAccess,
		DstAccessMask: toAccess,
	}
	d.CmdPipelineBarrier.Call(commands, fromStages, toStages, 0, 1, &barrier, 0, nil, 0, nil)
}

func (d *device) submit(r *recording) {
	if d.failed == nil {
		info := vk.SubmitInfo{Header: header(vk.TypeSubmitInfo), CommandBufferCount: 1, PCommandBuffers: &r.commands}
		d.failed = d.QueueSubmit.Try(d.queue, 1, &info, r.fence)
		r.pending = d.failed == nil
	}
}

// wait returns once r is not running, with the queue's error if it has ever had one.
func (d *device) wait(r *recording) error {
	if r.pending && !d.hung() {
		err := d.WaitForFences.Try(d.device, 1, &r.fence, 1, patience.Nanoseconds())
		if err == nil {
			err = d.ResetFences.Try(d.device, 1, &r.fence)
		}
		r.pending, d.failed = false, cmp.Or(err, d.failed)
	}
	return d.failed
}

// Run implements driver.Driver.
func (d *device) Run(ctx context.Context, work [][]driver.Dispatch, timed bool) ([]time.Duration, error) {
	var c *clock
	if timed && d.tickMask != 0 {
		var err error
		if c, err = d.newClock(work); err != nil {
			return nil, err
		}
		defer d.DestroyQueryPool.Call(d.device, c.pool, nil)
	}
	var err error
	for i := 0; i < len(work) && err == nil; i++ {
		if i >= inFlight {
			err = d.wait(d.recordings[i-inFlight])
		}
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = d.submitSlice(i, work[i], c)
		}
	}
	for _, r := range d.recordings {
		err = cmp.Or(d.wait(r), err)
	}
	err = cmp.Or(d.wait(d.transfer), err)
	if err != nil || c == nil {
		return nil, err
	}
	return d.readClock(c)
}

func (d *device) submitSlice(index int, dispatches []driver.Dispatch, c *clock) error {
	if index == len(d.recordings) {
		r, err := d.newRecording()
		if err != nil {
			return err
		}
		d.recordings = append(d.recordings, r)
	}
	r := d.recordings[index]
	if c != nil || !slices.Equal(r.dispatches, dispatches) {
		err := d.record(r, func(commands vk.Handle) error { return d.recordDispatches(commands, dispatches, c) })
		if err != nil {
			return err
		}
		if c == nil {
			r.dispatches = slices.Clone(dispatches)
		}
	}
	d.submit(r)
	return d.failed
}

func (d *device) recordDispatches(commands vk.Handle, dispatches []driver.Dispatch, c *clock) error {
	for i := range dispatches {
		dispatch := &dispatches[i]
		pipeline, err := d.pipeline(dispatch.Kernel)
		if err != nil {
			return err
		}
		set, err := d.descriptorSet(dispatch.Buffers)
		if err != nil {
			return err
		}
		// Timed dispatches may not overlap.
		if i > 0 && (dispatch.Barrier || c != nil) {
			d.barrier(
				commands,
				vk.PipelineStageComputeShader,
				vk.AccessShaderWrite,
				vk.PipelineStageComputeShader,
				vk.AccessShaderRead|vk.AccessShaderWrite,
			)
		}
		d.CmdBindPipeline.Call(commands, vk.PipelineBindPointCompute, pipeline)
		d.CmdBindDescriptorSets.Call(commands, vk.PipelineBindPointCompute, d.layout, 0, 1, &set, 0, nil)
		d.CmdPushConstants.Call(commands, d.layout, vk.ShaderStageCompute, 0, parameterBytes, &dispatch.Parameters)
		d.stamp(commands, c)
		d.CmdDispatch.Call(commands, dispatch.Groups[0], dispatch.Groups[1], 1)
		d.stamp(commands, c)
	}
	return nil
}
