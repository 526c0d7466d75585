// The cooperative matrices of a device: halves in, floats out. Their size comes from the driver.

#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_shuffle : require

layout(local_size_x_id = 8) in;
CONSTANT(9, THREADS, 128);
CONSTANT(10, SUBGROUP, 32);
CONSTANT(11, M, 16);
CONSTANT(12, N, 16);
CONSTANT(13, K, 16);

#define LEFT coopmat<float16_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA>
#define RIGHT coopmat<float16_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB>
#define SUMS coopmat<float, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>
#define BY_ROWS gl_CooperativeMatrixLayoutRowMajor
#define BY_COLS gl_CooperativeMatrixLayoutColumnMajor
#define LANE gl_SubgroupInvocationID

// syncSubgroup lets lanes read what other lanes of their subgroup wrote to shared memory.
void syncSubgroup() { controlBarrier(gl_ScopeSubgroup, gl_ScopeSubgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease); }
