// What lets one source serve Vulkan and OpenGL.
//
// Bindings 0 and 1 are written and 2 to 6 only read: the host places barriers by that rule. Buffers
// are bound whole, and a parameter named ...At is the element at which a view starts.

#ifdef VULKAN
#define PARAMETERS layout(push_constant) uniform Parameters
#define CONSTANT(id, name, example) layout(constant_id = id) const uint name = example
#extension GL_EXT_control_flow_attributes : require
#define UNROLL [[unroll]]
#define WORKGROUP_SIZE(id) layout(local_size_x_id = id) in
#else
#define PARAMETERS layout(std140, binding = 0) uniform Parameters
#define CONSTANT(id, name, example) const uint name = CONSTANT_##id
#define UNROLL
#define WORKGROUP_SIZE(id) layout(local_size_x = CONSTANT_##id) in
#endif

#ifdef HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif

#ifdef DOT
#extension GL_EXT_integer_dot_product : require
#endif

#define OUTPUT(slot, type, name) layout(std430, binding = slot) buffer Buffer##slot { type name[]; }
#define INPUT(slot, type, name) layout(std430, binding = slot) readonly buffer Buffer##slot { type name[]; }

// A long run of workgroups is folded into two dimensions, as one may hold only 65,535.
#define GROUP (gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x)
#define THREAD gl_LocalInvocationIndex
#define ITEM (GROUP * gl_WorkGroupSize.x + THREAD)

#define NONE 0xffffffffu
#define LOWEST -1e30
// The clamp keeps exp finite, which some drivers need for the quotient to be zero.
#define SILU(x) ((x) / (1.0 + exp(min(-(x), 80.0))))

// addDot is sum + dot(a, b), in four instructions and not five.
float addDot(float sum, vec4 a, vec4 b) { return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum)))); }
