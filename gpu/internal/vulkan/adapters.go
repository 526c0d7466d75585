// Package vulkan is the driver.Driver for Vulkan 1.1 and later. It imports driver, vk and shaders.
package vulkan

import (
	"errors"
	"fmt"
	"slices"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
)

// The extensions through which MoltenVK shows itself.
const (
	portabilityEnumeration = "VK_KHR_portability_enumeration"
	portabilitySubset      = "VK_KHR_portability_subset"
)

// The extensions that tiers need. Vulkan 1.3 has the second built in.
const (
	cooperativeMatrix = "VK_KHR_cooperative_matrix"
	integerDotProduct = "VK_KHR_shader_integer_dot_product"
)

// Find lists the adapters of the first library that has any: on macOS a loader with no driver may stand before the
// bundled MoltenVK. Call release once they are no longer needed and their drivers are closed.
func Find(matrixQuery driver.MatrixQuery) (adapters []driver.Adapter, release func(), err error) {
	err = vk.Load(func(loader vk.Loader) (err error) {
		adapters, release, err = findWith(loader, matrixQuery)
		if err == nil && len(adapters) == 0 {
			release()
			return errors.New("vulkan has no devices")
		}
		return err
	})
	return adapters, release, err
}

func findWith(loader vk.Loader, matrixQuery driver.MatrixQuery) (adapters []driver.Adapter, release func(), err error) {
	var global vk.GlobalCommands
	loader.Resolve(0, &global)
	if global.EnumerateInstanceVersion == 0 {
		return nil, nil, errors.New("the Vulkan loader is older than 1.1")
	}
	info := vk.InstanceCreateInfo{Header: header(vk.TypeInstanceCreateInfo), PApplicationInfo: &vk.ApplicationInfo{
		Header: header(vk.TypeApplicationInfo), PApplicationName: vk.CString("bugmap"), APIVersion: vk.APIVersion13,
	}}
	if slices.Contains(extensions(global.EnumerateInstanceExtensionProperties, nil), portabilityEnumeration) {
		info.Flags = vk.InstanceCreateEnumeratePortability
		info.EnabledExtensionCount, info.PpEnabledExtensionNames = cStrings(portabilityEnumeration)
	}
	handle, err := global.CreateInstance.Create(&info, nil)
	if err != nil {
		return nil, nil, err
	}
	i := &instance{}
	loader.Resolve(handle, &i.Commands)
	for _, adapter := range vk.Enumerate(i.EnumeratePhysicalDevices, vk.Handle(0), handle) {
		adapters = append(adapters, (&physical{instance: i, handle: adapter}).describe(matrixQuery))
	}
	return adapters, func() {
		if !i.abandoned {
			i.DestroyInstance.Call(handle, nil)
		}
	}, nil
}

type instance struct {
	vk.Commands
	// abandoned is set when a hung device had to be left open. Unloading its driver would crash.
	abandoned bool
}

func header(structureType uint32) vk.Header { return vk.Header{SType: structureType} }

func extensions(enumerate vk.Command, args ...any) (names []string) {
	for _, extension := range vk.Enumerate(enumerate, vk.ExtensionProperties{}, append([]any{}, args...)...) {
		names = append(names, vk.GoString(extension.ExtensionName[:]))
	}
	return names
}

func cStrings(names ...string) (uint32, **byte) {
	pointers := make([]*byte, len(names)+1)
	for i, name := range names {
		pointers[i] = vk.CString(name)
	}
	return uint32(len(names)), &pointers[0]
}

// physical is an adapter, with all that is needed to open it.
type physical struct {
	*instance
	handle      vk.Handle
	queueFamily uint32
	// sharesMemory means that the host's memory serves it as well as its own.
	sharesMemory bool
	// tickMask is zero if the queue has no clock.
	tickNanoseconds float64
	tickMask        uint64
	// features chains the optional features that the device has, to be switched on as they are.
	features   vk.Header
	extensions []string
}

func (p *physical) describe(matrixQuery driver.MatrixQuery) driver.Adapter {
	properties := vk.PhysicalDeviceProperties2{Header: header(vk.TypeProperties2)}
	ids := vk.PhysicalDeviceIDProperties{Header: header(vk.TypeIDProperties)}
	memory := vk.PhysicalDeviceMaintenance3Properties{Header: header(vk.TypeMaintenance3Properties)}
	subgroups := vk.PhysicalDeviceSubgroupProperties{Header: header(vk.TypeSubgroupProperties)}
	properties.Chain(&ids.Header)
	properties.Chain(&memory.Header)
	properties.Chain(&subgroups.Header)
	p.GetPhysicalDeviceProperties2.Call(p.handle, &properties)

	basics, limits := &properties.Properties, &properties.Properties.Limits
	adapter := driver.Adapter{
		Name:    vk.GoString(basics.DeviceName[:]),
		Kind:    kindOf(basics.DeviceType),
		Open:    p.open,
		ID:      fmt.Sprintf("%x", ids.DeviceUUID),
		Version: fmt.Sprintf("%x %x %x", basics.DriverVersion, ids.DriverUUID, basics.PipelineCacheUUID),
	}
	// Shaders index with 32 bits, and some drivers take those as signed byte offsets.
	adapter.BufferBytes = int(min(uint64(limits.MaxStorageBufferRange), memory.MaxMemoryAllocationSize, 1<<31-1))
	adapter.SharedBytes = int(limits.MaxComputeSharedMemorySize)
	p.sharesMemory = adapter.Kind == driver.Integrated
	adapter.MemoryBytes = p.room()
	switch {
	case basics.APIVersion < vk.APIVersion11:
		adapter.Unfit = "its driver is older than Vulkan 1.1"
	case limits.MaxComputeWorkGroupInvocations < driver.LeastThreads || adapter.SharedBytes < driver.LeastSharedBytes ||
		limits.MaxPerStageDescriptorStorageBuffers < driver.Bindings:
		adapter.Unfit = "its workgroups are too small"
	case !p.chooseQueue(limits.TimestampPeriod):
		adapter.Unfit = "it has no compute queue"
	default:
		has := p.chooseFeatures(basics.APIVersion, &subgroups)
		adapter.Half = has.half
		adapter.IntegerDot = has.integerDot
		if has.matrices {
			matrixQuery(adapter, func() { adapter.Matrix = p.chooseMatrix() })
		}
	}
	return adapter
}

func kindOf(deviceType uint32) driver.Kind {
	switch deviceType {
	case vk.DeviceTypeDiscreteGPU:
		return driver.Discrete
	case vk.DeviceTypeIntegratedGPU:
		return driver.Integrated
	case vk.DeviceTypeCPU:
		return driver.Software
	}
	return driver.Unknown
}

// chooseQueue takes the last family that computes. That is the one without graphics where there is
// one, so the desktop need not wait in line behind a scan.
func (p *physical) chooseQueue(tickNanoseconds float32) (found bool) {
	for i, family := range vk.Enumerate(p.GetPhysicalDeviceQueueFamilyProperties, vk.QueueFamilyProperties{}, p.handle) {
		if family.QueueFlags&vk.QueueCompute != 0 {
			p.queueFamily, p.tickMask, found = uint32(i), 1<<family.TimestampValidBits-1, true
		}
	}
	p.tickNanoseconds = float64(tickNanoseconds)
	return found
}

// abilities say which tiers' features an adapter has.
type abilities struct{ half, integerDot, matrices bool }

func (p *physical) chooseFeatures(version uint32, subgroups *vk.PhysicalDeviceSubgroupProperties) abilities {
	offered := extensions(p.EnumerateDeviceExtensionProperties, p.handle, nil)
	if slices.Contains(offered, portabilitySubset) {
		p.extensions = append(p.extensions, portabilitySubset)
	}
	query := vk.PhysicalDeviceFeatures2{Header: header(vk.TypeFeatures2)}
	float16 := vk.PhysicalDeviceShaderFloat16Int8Features{Header: header(vk.TypeShaderFloat16Int8Features)}
	memoryModel := vk.PhysicalDeviceVulkanMemoryModelFeatures{Header: header(vk.TypeVulkanMemoryModelFeatures)}
	sizeControl := vk.PhysicalDeviceSubgroupSizeControlFeatures{Header: header(vk.TypeSubgroupSizeControlFeatures)}
	matrices := vk.PhysicalDeviceCooperativeMatrixFeaturesKHR{Header: header(vk.TypeCooperativeMatrixFeaturesKHR)}
	dot := vk.PhysicalDeviceShaderIntegerDotProductFeatures{Header: header(vk.TypeShaderIntegerDotProductFeatures)}
	if version >= vk.APIVersion12 {
		query.Chain(&float16.Header)
	}
	switch {
	case version >= vk.APIVersion13:
		query.Chain(&dot.Header)
	case slices.Contains(offered, integerDotProduct):
		p.extensions = append(p.extensions, integerDotProduct)
		query.Chain(&dot.Header)
	}
	if version >= vk.APIVersion13 && slices.Contains(offered, cooperativeMatrix) {
		p.extensions = append(p.extensions, cooperativeMatrix)
		query.Chain(&memoryModel.Header)
		query.Chain(&sizeControl.Header)
		query.Chain(&matrices.Header)
	}
	p.GetPhysicalDeviceFeatures2.Call(p.handle, &query)
	p.features = query.Header

	can := func(operation uint32) bool {
		return subgroups.SupportedStages&vk.ShaderStageCompute != 0 && subgroups.SupportedOperations&operation != 0
	}
	hasSizeControl := sizeControl.SubgroupSizeControl&sizeControl.ComputeFullSubgroups != 0
	return abilities{
		half:       float16.ShaderFloat16 != 0 && can(vk.SubgroupFeatureArithmetic),
		integerDot: dot.ShaderIntegerDotProduct != 0,
		matrices: matrices.CooperativeMatrix&memoryModel.VulkanMemoryModel != 0 && hasSizeControl &&
			can(vk.SubgroupFeatureShuffle),
	}
}

// chooseMatrix takes the largest product of halves into floats whose sides the shaders can tile with.
func (p *physical) chooseMatrix() (best driver.Matrix) {
	properties := vk.PhysicalDeviceProperties2{Header: header(vk.TypeProperties2)}
	sizes := vk.PhysicalDeviceSubgroupSizeControlProperties{Header: header(vk.TypeSubgroupSizeControlProperties)}
	properties.Chain(&sizes.Header)
	p.GetPhysicalDeviceProperties2.Call(p.handle, &properties)
	if sizes.RequiredSubgroupSizeStages&vk.ShaderStageCompute == 0 {
		return best
	}
	subgroup := int(min(max(32, sizes.MinSubgroupSize), sizes.MaxSubgroupSize))

	blank := vk.CooperativeMatrixPropertiesKHR{Header: header(vk.TypeCooperativeMatrixPropertiesKHR)}
	for _, m := range vk.Enumerate(p.GetPhysicalDeviceCooperativeMatrixPropertiesKHR, blank, p.handle) {
		matrix := driver.Matrix{M: int(m.MSize), N: int(m.NSize), K: int(m.KSize), Subgroup: subgroup}
		odd := slices.ContainsFunc(
			[]int{matrix.M, matrix.N, matrix.K},
			func(side int) bool { return side != 8 && side != 16 },
		)
		if !odd && m.Scope == vk.ScopeSubgroupKHR && m.SaturatingAccumulation == 0 &&
			m.AType == vk.ComponentTypeFloat16KHR && m.BType == m.AType && m.CType == vk.ComponentTypeFloat32KHR &&
			m.ResultType == m.CType &&
			matrix.M*matrix.N*matrix.K > best.M*best.N*best.K {
			best = matrix
		}
	}
	return best
}
