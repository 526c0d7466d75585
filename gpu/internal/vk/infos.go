package vk

// The structs that a driver is given. Fields that stay zero are blank.
type (
	ApplicationInfo struct {
		Header
		PApplicationName *byte
		_                [2]uint64
		_                uint32
		APIVersion       uint32
	}
	InstanceCreateInfo struct {
		Header
		Flags                   uint32
		PApplicationInfo        *ApplicationInfo
		_                       [2]uint64
		EnabledExtensionCount   uint32
		PpEnabledExtensionNames **byte
	}
	DeviceQueueCreateInfo struct {
		Header
		Flags, QueueFamilyIndex, QueueCount uint32
		PQueuePriorities                    *float32
	}
	DeviceCreateInfo struct {
		Header
		Flags, QueueCreateInfoCount uint32
		PQueueCreateInfos           *DeviceQueueCreateInfo
		_                           [2]uint64
		EnabledExtensionCount       uint32
		PpEnabledExtensionNames     **byte
		_                           uintptr
	}
	BufferCreateInfo struct {
		Header
		Flags uint32
		Size  uint64
		Usage uint32
		_     [3]uint32
		_     uintptr
	}
	MemoryAllocateInfo struct {
		Header
		AllocationSize  uint64
		MemoryTypeIndex uint32
	}
	BufferCopy    struct{ SrcOffset, DstOffset, Size uint64 }
	MemoryBarrier struct {
		Header
		SrcAccessMask, DstAccessMask uint32
	}

	ShaderModuleCreateInfo struct {
		Header
		Flags    uint32
		CodeSize uintptr
		PCode    *uint32
	}
	PipelineShaderStageRequiredSubgroupSizeCreateInfo struct {
		Header
		RequiredSubgroupSize uint32
	}
	PipelineShaderStageCreateInfo struct {
		Header
		Flags, Stage uint32
		Module       Handle
		PName        *byte
		_            uintptr
	}
	ComputePipelineCreateInfo struct {
		Header
		Flags  uint32
		Stage  PipelineShaderStageCreateInfo
		Layout Handle
		_      [2]uint64
	}
	PipelineCacheCreateInfo struct {
		Header
		Flags           uint32
		InitialDataSize uintptr
		PInitialData    *byte
	}
	PushConstantRange        struct{ StageFlags, Offset, Size uint32 }
	PipelineLayoutCreateInfo struct {
		Header
		Flags, SetLayoutCount  uint32
		PSetLayouts            *Handle
		PushConstantRangeCount uint32
		PPushConstantRanges    *PushConstantRange
	}

	DescriptorSetLayoutBinding struct {
		Binding, DescriptorType, DescriptorCount, StageFlags uint32
		_                                                    uintptr
	}
	DescriptorSetLayoutCreateInfo struct {
		Header
		Flags, BindingCount uint32
		PBindings           *DescriptorSetLayoutBinding
	}
	DescriptorPoolSize       struct{ Type, DescriptorCount uint32 }
	DescriptorPoolCreateInfo struct {
		Header
		Flags, MaxSets, PoolSizeCount uint32
		PPoolSizes                    *DescriptorPoolSize
	}
	DescriptorSetAllocateInfo struct {
		Header
		DescriptorPool     Handle
		DescriptorSetCount uint32
		PSetLayouts        *Handle
	}
	DescriptorBufferInfo struct {
		Buffer        Handle
		Offset, Range uint64
	}
	WriteDescriptorSet struct {
		Header
		DstSet                                                       Handle
		DstBinding, DstArrayElement, DescriptorCount, DescriptorType uint32
		_                                                            uintptr
		PBufferInfo                                                  *DescriptorBufferInfo
		_                                                            uintptr
	}

	CommandPoolCreateInfo struct {
		Header
		Flags, QueueFamilyIndex uint32
	}
	CommandBufferAllocateInfo struct {
		Header
		CommandPool               Handle
		Level, CommandBufferCount uint32
	}
	CommandBufferBeginInfo struct {
		Header
		Flags uint32
		_     uintptr
	}
	SubmitInfo struct {
		Header
		_                  [3]uint64
		CommandBufferCount uint32
		PCommandBuffers    *Handle
		_                  [2]uint64
	}
	FenceCreateInfo struct {
		Header
		Flags uint32
	}
	QueryPoolCreateInfo struct {
		Header
		Flags, QueryType, QueryCount, PipelineStatistics uint32
	}
)
