package vk

import "unsafe"

// Header starts every extensible struct.
type Header struct {
	SType uint32
	PNext unsafe.Pointer
}

// Chain appends the struct that starts with next to the chain of h.
func (h *Header) Chain(next *Header) {
	next.PNext, h.PNext = h.PNext, unsafe.Pointer(next)
}

// The structs that a driver fills in. Fields that nothing reads are blank.
type (
	ExtensionProperties struct {
		ExtensionName [256]byte
		_             uint32
	}
	PhysicalDeviceProperties2 struct {
		Header
		Properties PhysicalDeviceProperties
	}
	PhysicalDeviceProperties struct {
		APIVersion, DriverVersion uint32
		_                         [2]uint32
		DeviceType                uint32
		DeviceName                [256]byte
		PipelineCacheUUID         [16]byte
		Limits                    PhysicalDeviceLimits
		_                         [5]uint32
	}
	PhysicalDeviceLimits struct {
		_                                   [7]uint32
		MaxStorageBufferRange               uint32
		_                                   [5]uint64
		_                                   uint32
		MaxPerStageDescriptorStorageBuffers uint32
		_                                   [34]uint32
		MaxComputeSharedMemorySize          uint32
		_                                   [3]uint32
		MaxComputeWorkGroupInvocations      uint32
		_                                   [47]uint32
		TimestampPeriod                     float32
		_                                   [19]uint32
	}
	PhysicalDeviceIDProperties struct {
		Header
		DeviceUUID, DriverUUID [16]byte
		_                      [4]uint32
	}
	PhysicalDeviceMaintenance3Properties struct {
		Header
		_                       uint32
		MaxMemoryAllocationSize uint64
	}
	PhysicalDeviceSubgroupProperties struct {
		Header
		SubgroupSize, SupportedStages, SupportedOperations uint32
		_                                                  uint32
	}
	PhysicalDeviceSubgroupSizeControlProperties struct {
		Header
		MinSubgroupSize, MaxSubgroupSize uint32
		_                                uint32
		RequiredSubgroupSizeStages       uint32
	}
	PhysicalDeviceFeatures2 struct {
		Header
		_ [55]uint32
	}
	PhysicalDeviceShaderFloat16Int8Features struct {
		Header
		ShaderFloat16 uint32
		_             uint32
	}
	PhysicalDeviceShaderIntegerDotProductFeatures struct {
		Header
		ShaderIntegerDotProduct uint32
	}
	PhysicalDeviceVulkanMemoryModelFeatures struct {
		Header
		VulkanMemoryModel uint32
		_                 [2]uint32
	}
	PhysicalDeviceSubgroupSizeControlFeatures struct {
		Header
		SubgroupSizeControl, ComputeFullSubgroups uint32
	}
	PhysicalDeviceCooperativeMatrixFeaturesKHR struct {
		Header
		CooperativeMatrix uint32
		_                 uint32
	}
	CooperativeMatrixPropertiesKHR struct {
		Header
		MSize, NSize, KSize, AType, BType, CType, ResultType, SaturatingAccumulation, Scope uint32
	}
	QueueFamilyProperties struct {
		QueueFlags, QueueCount, TimestampValidBits uint32
		_                                          [3]uint32
	}
	PhysicalDeviceMemoryProperties struct {
		MemoryTypeCount uint32
		MemoryTypes     [32]MemoryType
		MemoryHeapCount uint32
		MemoryHeaps     [16]MemoryHeap
	}
	MemoryHeap struct {
		Size  uint64
		Flags uint32
	}
	MemoryType         struct{ PropertyFlags, HeapIndex uint32 }
	MemoryRequirements struct {
		Size, Alignment uint64
		MemoryTypeBits  uint32
	}
)
