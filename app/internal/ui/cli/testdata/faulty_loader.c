// A Vulkan loader that passes every call to the real one, but for the fault named in FAULT. It lets
// tests break a driver underneath an unchanged bugmap. FAULT_AFTER calls succeed first.
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static PFN_vkQueueSubmit submit;
static PFN_vkAllocateMemory allocate;
static PFN_vkCmdDispatch dispatch;
static PFN_vkCmdPipelineBarrier barrier;
static PFN_vkCmdPushConstants push;
static PFN_vkEnumeratePhysicalDevices search;
static PFN_vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR matrices;
static PFN_vkCreateComputePipelines compile;
static PFN_vkGetPhysicalDeviceProperties2 properties;
static PFN_vkGetPhysicalDeviceMemoryProperties heaps;
static PFN_vkGetBufferMemoryRequirements needs;

static int strikes(const char *fault) {
    static int calls;
    return strcmp(getenv("FAULT"), fault) == 0 && ++calls > atoi(getenv("FAULT_AFTER"));
}

// Each crash adds a line to the file that FAULT_LOG names, if any.
static void crash_on(const char *fault) {
    if (!strikes(fault)) return;
    FILE *log = getenv("FAULT_LOG") ? fopen(getenv("FAULT_LOG"), "a") : NULL;
    if (log) {
        fputs("crash\n", log);
        fclose(log);
    }
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static VkResult faulty_search(VkInstance instance, uint32_t *count, VkPhysicalDevice *devices) {
    crash_on("crash-search");
    if (!strikes("no-driver")) return search(instance, count, devices);
    *count = 0;
    return VK_SUCCESS;
}

static VkResult faulty_matrices(VkPhysicalDevice device, uint32_t *count, VkCooperativeMatrixPropertiesKHR *shapes) {
    crash_on("crash-matrices");
    return matrices(device, count, shapes);
}

static VkResult faulty_compile(VkDevice device, VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *callbacks, VkPipeline *pipelines) {
    crash_on("crash-compile");
    VkComputePipelineCreateInfo info = infos[0];
    if (count != 1) abort();
    if (strikes("constants")) info.stage.pSpecializationInfo = NULL;
    return compile(device, cache, 1, &info, callbacks, pipelines);
}

// With small-heap, the device is an integrated GPU. Its own memory, type 0, holds nothing, and type 1 is the host's.
static void faulty_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *found) {
    properties(device, found);
    if (strikes("small-heap")) found->properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
}

static void faulty_heaps(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties *found) {
    heaps(device, found);
    if (!strikes("small-heap")) return;
    found->memoryHeapCount = found->memoryTypeCount = 2;
    found->memoryHeaps[1] = found->memoryHeaps[0];
    found->memoryHeaps[0].size = 1024;
    found->memoryTypes[0] = (VkMemoryType){VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
    found->memoryTypes[1] = (VkMemoryType){VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1};
}

static void faulty_needs(VkDevice device, VkBuffer buffer, VkMemoryRequirements *found) {
    needs(device, buffer, found);
    if (strikes("small-heap")) found->memoryTypeBits = 3;
}

static VkResult faulty_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    return strikes("lost") ? VK_ERROR_DEVICE_LOST : submit(queue, count, infos, fence);
}

static VkResult faulty_allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *callbacks,
                                VkDeviceMemory *memory) {
    VkMemoryAllocateInfo real = *info;
    if (strikes("small-heap")) {
        if (info->memoryTypeIndex == 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        real.memoryTypeIndex = 0;
    }
    return strikes("memory") ? VK_ERROR_OUT_OF_DEVICE_MEMORY : allocate(device, &real, callbacks, memory);
}

static void faulty_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    if (!strikes("wrong")) dispatch(commands, x, y, z);
}

static void faulty_barrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to, VkDependencyFlags flags,
                           uint32_t count, const VkMemoryBarrier *barriers, uint32_t buffer_count,
                           const VkBufferMemoryBarrier *buffers, uint32_t image_count, const VkImageMemoryBarrier *images) {
    int between_dispatches = from == VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    if (between_dispatches && strikes("barrier")) return;
    barrier(commands, from, to, flags, count, barriers, buffer_count, buffers, image_count, images);
}

// Turns the factor 1.0 of every product into a NaN.
static void faulty_push(VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages, uint32_t offset,
                        uint32_t size, const void *values) {
    uint32_t words[32];
    memcpy(words, values, size);
    for (uint32_t i = 0; i < size / 4; i++) {
        if (words[i] == 0x3f800000 && strikes("nan")) words[i] = 0x7fc00000;
    }
    push(commands, layout, stages, offset, size, words);
}

#define WRAP(command, real)                        \
    if (strcmp(name, #command) == 0) {             \
        real = (PFN_##command)found;               \
        return (PFN_vkVoidFunction)faulty_##real;  \
    }

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
    PFN_vkGetInstanceProcAddr find = (PFN_vkGetInstanceProcAddr)dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "vkGetInstanceProcAddr");
    PFN_vkVoidFunction found = find(instance, name);
    WRAP(vkQueueSubmit, submit)
    WRAP(vkAllocateMemory, allocate)
    WRAP(vkCmdDispatch, dispatch)
    WRAP(vkCmdPipelineBarrier, barrier)
    WRAP(vkCmdPushConstants, push)
    WRAP(vkEnumeratePhysicalDevices, search)
    WRAP(vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR, matrices)
    WRAP(vkCreateComputePipelines, compile)
    WRAP(vkGetPhysicalDeviceProperties2, properties)
    WRAP(vkGetPhysicalDeviceMemoryProperties, heaps)
    WRAP(vkGetBufferMemoryRequirements, needs)
    return found;
}
