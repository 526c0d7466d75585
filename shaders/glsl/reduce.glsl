// Sum and maximum over a workgroup of THREADS threads. Every thread must call, and gets the result.

const uint THREADS = 64;
layout(local_size_x = 64) in;

shared vec3 partials[THREADS];

vec3 combine(vec3 a, vec3 b) { return vec3(a.xy + b.xy, max(a.z, b.z)); }

// reduce sums x and y, and takes the maximum of z.
vec3 reduce(vec3 value) {
    barrier();
#ifdef HALF
    value = vec3(subgroupAdd(value.xy), subgroupMax(value.z));
    if (subgroupElect()) partials[gl_SubgroupID] = value;
    barrier();
    value = partials[0];
    for (uint i = 1; i < gl_NumSubgroups; i++) value = combine(value, partials[i]);
    return value;
#else
    partials[THREAD] = value;
    barrier();
    for (uint gap = THREADS / 2; gap > 0; gap /= 2) {
        if (THREAD < gap) partials[THREAD] = combine(partials[THREAD], partials[THREAD + gap]);
        barrier();
    }
    return partials[0];
#endif
}
