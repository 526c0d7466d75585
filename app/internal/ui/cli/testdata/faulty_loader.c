// A Vulkan loader that passes every call to the real one, but for the fault named in FAULT. It lets
// tests break a driver underneath an unchanged bugmap. FAULT_AFTER calls succeed first.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static PFN_vkQueueSubmit submit;
static PFN_vkAllocateMemory allocate;
static PFN_vkCmdDispatch dispatch;
static PFN_vkCmdPipelineBarrier barrier;
static PFN_vkCmdPushConstants push;

static int strikes(const char *fault) {
    static int calls;
    return strcmp(getenv("FAULT"), fault) == 0 && ++calls > atoi(getenv("FAULT_AFTER"));
}

static VkResult faulty_submit(VkQueue queue, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
    return strikes("lost") ? VK_ERROR_DEVICE_LOST : submit(queue, count, infos, fence);
}

static VkResult faulty_allocate(VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *callbacks,
                                VkDeviceMemory *memory) {
    return strikes("memory") ? VK_ERROR_OUT_OF_DEVICE_MEMORY : allocate(device, info, callbacks, memory);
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
    return found;
}
