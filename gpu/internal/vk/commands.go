package vk

// GlobalCommands need no instance.
type GlobalCommands struct {
	CreateInstance, EnumerateInstanceExtensionProperties, EnumerateInstanceVersion Command
}

// Commands belong to an instance, and serve all its devices.
type Commands struct {
	DestroyInstance, EnumeratePhysicalDevices, EnumerateDeviceExtensionProperties Command

	GetPhysicalDeviceProperties2, GetPhysicalDeviceFeatures2, GetPhysicalDeviceMemoryProperties Command
	GetPhysicalDeviceQueueFamilyProperties, GetPhysicalDeviceCooperativeMatrixPropertiesKHR     Command

	CreateDevice, DestroyDevice, GetDeviceQueue, QueueSubmit, QueueWaitIdle Command
	CreateFence, DestroyFence, WaitForFences, ResetFences                   Command

	CreateBuffer, DestroyBuffer, GetBufferMemoryRequirements, BindBufferMemory Command
	AllocateMemory, FreeMemory, MapMemory                                      Command

	CreateShaderModule, DestroyShaderModule, CreateComputePipelines, DestroyPipeline Command
	CreatePipelineLayout, DestroyPipelineLayout                                      Command
	CreatePipelineCache, DestroyPipelineCache, GetPipelineCacheData                  Command

	CreateDescriptorSetLayout, DestroyDescriptorSetLayout, CreateDescriptorPool, DestroyDescriptorPool Command
	AllocateDescriptorSets, UpdateDescriptorSets                                                       Command

	CreateCommandPool, DestroyCommandPool, AllocateCommandBuffers, BeginCommandBuffer, EndCommandBuffer Command
	CmdBindPipeline, CmdBindDescriptorSets, CmdPushConstants, CmdDispatch                               Command
	CmdPipelineBarrier, CmdCopyBuffer, CmdFillBuffer                                                    Command

	CreateQueryPool, DestroyQueryPool, CmdResetQueryPool, CmdWriteTimestamp, GetQueryPoolResults Command
}
