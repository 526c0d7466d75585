package vulkan

import (
	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
)

const setsInPool = 256

// descriptors has one set for each combination of buffers seen. Batches reuse their buffers, so only
// the first one makes sets.
type descriptors struct {
	pools []vk.Handle
	sets  map[[driver.Bindings]driver.Buffer]vk.Handle
}

func (d *device) descriptorSet(buffers [driver.Bindings]driver.Buffer) (vk.Handle, error) {
	if set, found := d.sets[buffers]; found {
		return set, nil
	}
	if len(d.sets) == setsInPool*len(d.pools) {
		pool, err := d.CreateDescriptorPool.Create(d.device, &vk.DescriptorPoolCreateInfo{
			Header:        header(vk.TypeDescriptorPoolCreateInfo),
			MaxSets:       setsInPool,
			PoolSizeCount: 1,
			PPoolSizes: &vk.DescriptorPoolSize{
				Type:            vk.DescriptorTypeStorageBuffer,
				DescriptorCount: setsInPool * driver.Bindings,
			},
		}, nil)
		if err != nil {
			return 0, err
		}
		d.pools = append(d.pools, pool)
	}
	set, err := d.AllocateDescriptorSets.Create(d.device, &vk.DescriptorSetAllocateInfo{
		Header:             header(vk.TypeDescriptorSetAllocateInfo),
		DescriptorPool:     d.pools[len(d.pools)-1],
		DescriptorSetCount: 1,
		PSetLayouts:        &d.setLayout,
	})
	if err != nil {
		return 0, err
	}

	var writes []vk.WriteDescriptorSet
	for slot, bound := range buffers {
		if b, used := bound.(*buffer); used {
			writes = append(writes, vk.WriteDescriptorSet{
				Header:          header(vk.TypeWriteDescriptorSet),
				DstSet:          set,
				DstBinding:      uint32(slot),
				DescriptorCount: 1,
				DescriptorType:  vk.DescriptorTypeStorageBuffer,
				PBufferInfo:     &vk.DescriptorBufferInfo{Buffer: b.handle, Range: uint64(b.bytes)},
			})
		}
	}
	d.UpdateDescriptorSets.Call(d.device, len(writes), writes, 0, nil)
	if d.sets == nil {
		d.sets = map[[driver.Bindings]driver.Buffer]vk.Handle{}
	}
	d.sets[buffers] = set
	return set, nil
}

// forgetDescriptors drops every set, and the recordings that use them, before a buffer goes.
func (d *device) forgetDescriptors() {
	for _, pool := range d.pools {
		d.DestroyDescriptorPool.Call(d.device, pool, nil)
	}
	d.descriptors = descriptors{}
	for _, r := range d.recordings {
		r.dispatches = nil
	}
}
