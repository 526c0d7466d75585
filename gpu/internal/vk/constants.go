package vk

// The failures that have a message of their own.
const (
	Timeout                 Result = 2  // VK_TIMEOUT
	ErrorOutOfHostMemory    Result = -1 // VK_ERROR_OUT_OF_HOST_MEMORY
	ErrorOutOfDeviceMemory  Result = -2 // VK_ERROR_OUT_OF_DEVICE_MEMORY
	ErrorDeviceLost         Result = -4 // VK_ERROR_DEVICE_LOST
	ErrorIncompatibleDriver Result = -9 // VK_ERROR_INCOMPATIBLE_DRIVER
)

// The values of SType.
const (
	TypeApplicationInfo                                   = 0          // VK_STRUCTURE_TYPE_APPLICATION_INFO
	TypeInstanceCreateInfo                                = 1          // VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO
	TypeDeviceQueueCreateInfo                             = 2          // VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO
	TypeDeviceCreateInfo                                  = 3          // VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO
	TypeSubmitInfo                                        = 4          // VK_STRUCTURE_TYPE_SUBMIT_INFO
	TypeMemoryAllocateInfo                                = 5          // VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO
	TypeFenceCreateInfo                                   = 8          // VK_STRUCTURE_TYPE_FENCE_CREATE_INFO
	TypeQueryPoolCreateInfo                               = 11         // VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO
	TypeBufferCreateInfo                                  = 12         // VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO
	TypeShaderModuleCreateInfo                            = 16         // VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO
	TypePipelineCacheCreateInfo                           = 17         // VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO
	TypePipelineShaderStageCreateInfo                     = 18         // VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO
	TypeComputePipelineCreateInfo                         = 29         // VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO
	TypePipelineLayoutCreateInfo                          = 30         // VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO
	TypeDescriptorSetLayoutCreateInfo                     = 32         // VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO
	TypeDescriptorPoolCreateInfo                          = 33         // VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO
	TypeDescriptorSetAllocateInfo                         = 34         // VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO
	TypeWriteDescriptorSet                                = 35         // VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET
	TypeCommandPoolCreateInfo                             = 39         // VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO
	TypeCommandBufferAllocateInfo                         = 40         // VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO
	TypeCommandBufferBeginInfo                            = 42         // VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO
	TypeMemoryBarrier                                     = 46         // VK_STRUCTURE_TYPE_MEMORY_BARRIER
	TypeFeatures2                                         = 1000059000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2
	TypeProperties2                                       = 1000059001 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2
	TypeIDProperties                                      = 1000071004 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES
	TypeShaderFloat16Int8Features                         = 1000082000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES
	TypeSubgroupProperties                                = 1000094000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES
	TypeMaintenance3Properties                            = 1000168000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES
	TypeVulkanMemoryModelFeatures                         = 1000211000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_MEMORY_MODEL_FEATURES
	TypeSubgroupSizeControlProperties                     = 1000225000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES
	TypePipelineShaderStageRequiredSubgroupSizeCreateInfo = 1000225001 // VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO
	TypeSubgroupSizeControlFeatures                       = 1000225002 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES
	TypeShaderIntegerDotProductFeatures                   = 1000280000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES
	TypeCooperativeMatrixFeaturesKHR                      = 1000506000 // VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COOPERATIVE_MATRIX_FEATURES_KHR
	TypeCooperativeMatrixPropertiesKHR                    = 1000506001 // VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR
)

// Enumerations and flags.
const (
	APIVersion11                                  = 0x401000 // VK_API_VERSION_1_1
	APIVersion12                                  = 0x402000 // VK_API_VERSION_1_2
	APIVersion13                                  = 0x403000 // VK_API_VERSION_1_3
	InstanceCreateEnumeratePortability            = 0x1      // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR
	DeviceTypeIntegratedGPU                       = 1        // VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
	DeviceTypeDiscreteGPU                         = 2        // VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
	DeviceTypeCPU                                 = 4        // VK_PHYSICAL_DEVICE_TYPE_CPU
	QueueCompute                                  = 0x2      // VK_QUEUE_COMPUTE_BIT
	SubgroupFeatureArithmetic                     = 0x4      // VK_SUBGROUP_FEATURE_ARITHMETIC_BIT
	SubgroupFeatureShuffle                        = 0x10     // VK_SUBGROUP_FEATURE_SHUFFLE_BIT
	ComponentTypeFloat16KHR                       = 0        // VK_COMPONENT_TYPE_FLOAT16_KHR
	ComponentTypeFloat32KHR                       = 1        // VK_COMPONENT_TYPE_FLOAT32_KHR
	ScopeSubgroupKHR                              = 3        // VK_SCOPE_SUBGROUP_KHR
	MemoryPropertyDeviceLocal                     = 0x1      // VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	MemoryPropertyHostVisible                     = 0x2      // VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
	MemoryPropertyHostCoherent                    = 0x4      // VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
	MemoryPropertyHostCached                      = 0x8      // VK_MEMORY_PROPERTY_HOST_CACHED_BIT
	BufferUsageTransferSrc                        = 0x1      // VK_BUFFER_USAGE_TRANSFER_SRC_BIT
	BufferUsageTransferDst                        = 0x2      // VK_BUFFER_USAGE_TRANSFER_DST_BIT
	BufferUsageStorageBuffer                      = 0x20     // VK_BUFFER_USAGE_STORAGE_BUFFER_BIT
	DescriptorTypeStorageBuffer                   = 7        // VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
	ShaderStageCompute                            = 0x20     // VK_SHADER_STAGE_COMPUTE_BIT
	PipelineShaderStageCreateRequireFullSubgroups = 0x2      // VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT
	PipelineBindPointCompute                      = 1        // VK_PIPELINE_BIND_POINT_COMPUTE
	PipelineStageComputeShader                    = 0x800    // VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
	PipelineStageTransfer                         = 0x1000   // VK_PIPELINE_STAGE_TRANSFER_BIT
	PipelineStageBottomOfPipe                     = 0x2000   // VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT
	PipelineStageHost                             = 0x4000   // VK_PIPELINE_STAGE_HOST_BIT
	AccessShaderRead                              = 0x20     // VK_ACCESS_SHADER_READ_BIT
	AccessShaderWrite                             = 0x40     // VK_ACCESS_SHADER_WRITE_BIT
	AccessTransferRead                            = 0x800    // VK_ACCESS_TRANSFER_READ_BIT
	AccessTransferWrite                           = 0x1000   // VK_ACCESS_TRANSFER_WRITE_BIT
	AccessHostRead                                = 0x2000   // VK_ACCESS_HOST_READ_BIT
	CommandPoolCreateResetCommandBuffer           = 0x2      // VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT
	QueryTypeTimestamp                            = 2        // VK_QUERY_TYPE_TIMESTAMP
	QueryResult64                                 = 0x1      // VK_QUERY_RESULT_64_BIT
	QueryResultWait                               = 0x2      // VK_QUERY_RESULT_WAIT_BIT
)
