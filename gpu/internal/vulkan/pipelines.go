package vulkan

import (
	"unsafe"

	"bugmap/gpu/internal/driver"
	"bugmap/gpu/internal/vk"
	"bugmap/shaders"
)

// pipelines all share one layout, so that any descriptor set and parameters fit any of them.
type pipelines struct {
	setLayout, layout, cache vk.Handle
	compiled                 map[driver.Kernel]vk.Handle
	givenCacheBytes          int
}

const parameterBytes = unsafe.Sizeof(driver.Dispatch{}.Parameters)

func (d *device) startPipelines(saved []byte) (err error) {
	var bindings [driver.Bindings]vk.DescriptorSetLayoutBinding
	for i := range bindings {
		bindings[i] = vk.DescriptorSetLayoutBinding{
			Binding:         uint32(i),
			DescriptorType:  vk.DescriptorTypeStorageBuffer,
			DescriptorCount: 1,
			StageFlags:      vk.ShaderStageCompute,
		}
	}
	d.setLayout, err = d.CreateDescriptorSetLayout.Create(d.device, &vk.DescriptorSetLayoutCreateInfo{
		Header: header(vk.TypeDescriptorSetLayoutCreateInfo), BindingCount: driver.Bindings, PBindings: &bindings[0],
	}, nil)
	if err != nil {
		return err
	}
	d.layout, err = d.CreatePipelineLayout.Create(d.device, &vk.PipelineLayoutCreateInfo{
		Header:                 header(vk.TypePipelineLayoutCreateInfo),
		SetLayoutCount:         1,
		PSetLayouts:            &d.setLayout,
		PushConstantRangeCount: 1,
		PPushConstantRanges:    &vk.PushConstantRange{StageFlags: vk.ShaderStageCompute, Size: uint32(parameterBytes)},
	}, nil)
	if err != nil {
		return err
	}
	d.compiled, d.givenCacheBytes = map[driver.Kernel]vk.Handle{}, len(saved)
	d.cache, err = d.CreatePipelineCache.Create(d.device, &vk.PipelineCacheCreateInfo{
		Header:          header(vk.TypePipelineCacheCreateInfo),
		InitialDataSize: uintptr(len(saved)),
		PInitialData:    unsafe.SliceData(saved),
	}, nil)
	return err
}

func (d *device) pipeline(kernel driver.Kernel) (vk.Handle, error) {
	if pipeline, found := d.compiled[kernel]; found {
		return pipeline, nil
	}
	code, err := shaders.Files.ReadFile("spirv/" + kernel.Shader + ".spv")
	if err != nil {
		return 0, err
	}
	words := specialise(code, kernel.Constants[:])
	module, err := d.CreateShaderModule.Create(d.device, &vk.ShaderModuleCreateInfo{
		Header: header(vk.TypeShaderModuleCreateInfo), CodeSize: uintptr(len(code)), PCode: &words[0],
	}, nil)
	if err != nil {
		return 0, err
	}
	defer d.DestroyShaderModule.Call(d.device, module, nil)

	stage := vk.PipelineShaderStageCreateInfo{
		Header: header(vk.TypePipelineShaderStageCreateInfo),
		Stage:  vk.ShaderStageCompute,
		Module: module,
		PName:  vk.CString("main"),
	}
	if kernel.Subgroup > 0 {
		size := vk.PipelineShaderStageRequiredSubgroupSizeCreateInfo{
			Header:               header(vk.TypePipelineShaderStageRequiredSubgroupSizeCreateInfo),
			RequiredSubgroupSize: uint32(kernel.Subgroup),
		}
		stage.Flags = vk.PipelineShaderStageCreateRequireFullSubgroups
		stage.Chain(&size.Header)
	}
	pipeline, err := d.CreateComputePipelines.Create(d.device, d.cache, 1, &vk.ComputePipelineCreateInfo{
		Header: header(vk.TypeComputePipelineCreateInfo), Stage: stage, Layout: d.layout,
	}, nil)
	if err == nil {
		d.compiled[kernel] = pipeline
	}
	return pipeline, err
}

// PipelineCache implements driver.Driver.
func (d *device) PipelineCache() []byte {
	var size uintptr
	if d.failed != nil || d.GetPipelineCacheData.Try(d.device, d.cache, &size, nil) != nil ||
		int(size) <= d.givenCacheBytes {
		return nil
	}
	data := make([]byte, size)
	if d.GetPipelineCacheData.Try(d.device, d.cache, &size, data) != nil {
		return nil
	}
	return data[:size]
}

func (d *device) closePipelines() {
	for _, pipeline := range d.compiled {
		d.DestroyPipeline.Call(d.device, pipeline, nil)
	}
	d.DestroyPipelineCache.Call(d.device, d.cache, nil)
	d.DestroyPipelineLayout.Call(d.device, d.layout, nil)
	d.DestroyDescriptorSetLayout.Call(d.device, d.setLayout, nil)
}
