// The names of the bits and choices that properties hold.
#pragma once

#include "engine/devices/properties/property_table.h"

namespace clscope::symbols {

inline constexpr Symbol kDeviceTypes[] = {
    {16, "CL_DEVICE_TYPE_CUSTOM", "custom"},  {8, "CL_DEVICE_TYPE_ACCELERATOR", "accelerator"},
    {4, "CL_DEVICE_TYPE_GPU", "GPU"},         {2, "CL_DEVICE_TYPE_CPU", "CPU"},
    {1, "CL_DEVICE_TYPE_DEFAULT", "default"},
};

inline constexpr Symbol kFloatFeatures[] = {
    {1, "CL_FP_DENORM", "denormals"},
    {2, "CL_FP_INF_NAN", "infinity and NaN"},
    {4, "CL_FP_ROUND_TO_NEAREST", "round to nearest"},
    {8, "CL_FP_ROUND_TO_ZERO", "round to zero"},
    {16, "CL_FP_ROUND_TO_INF", "round to infinity"},
    {32, "CL_FP_FMA", "fused multiply-add"},
    {64, "CL_FP_SOFT_FLOAT", "emulated in software"},
    {128, "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT", "IEEE divide and sqrt"},
};

inline constexpr Symbol kCacheTypes[] = {
    {0, "CL_NONE", "none"},
    {1, "CL_READ_ONLY_CACHE", "read only"},
    {2, "CL_READ_WRITE_CACHE", "read and write"},
};

inline constexpr Symbol kLocalMemoryTypes[] = {
    {0, "CL_NONE", "none"},
    {1, "CL_LOCAL", "dedicated"},
    {2, "CL_GLOBAL", "part of global memory"},
};

inline constexpr Symbol kKernelKinds[] = {
    {1, "CL_EXEC_KERNEL", "OpenCL kernels"},
    {2, "CL_EXEC_NATIVE_KERNEL", "host functions"},
};

inline constexpr Symbol kQueueFeatures[] = {
    {1, "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE", "out of order"},
    {2, "CL_QUEUE_PROFILING_ENABLE", "profiling"},
    {0x20000000, "CL_QUEUE_NO_SYNC_OPERATIONS_INTEL", "no synchronisation"},
};

inline constexpr Symbol kSharedMemoryFeatures[] = {
    {1, "CL_DEVICE_SVM_COARSE_GRAIN_BUFFER", "coarse-grained buffers"},
    {2, "CL_DEVICE_SVM_FINE_GRAIN_BUFFER", "fine-grained buffers"},
    {4, "CL_DEVICE_SVM_FINE_GRAIN_SYSTEM", "any host memory"},
    {8, "CL_DEVICE_SVM_ATOMICS", "atomics"},
};

inline constexpr Symbol kAtomicFeatures[] = {
    {1, "CL_DEVICE_ATOMIC_ORDER_RELAXED", "relaxed"},
    {2, "CL_DEVICE_ATOMIC_ORDER_ACQ_REL", "acquire and release"},
    {4, "CL_DEVICE_ATOMIC_ORDER_SEQ_CST", "sequentially consistent"},
    {8, "CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM", "work-item scope"},
    {16, "CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP", "work-group scope"},
    {32, "CL_DEVICE_ATOMIC_SCOPE_DEVICE", "device scope"},
    {64, "CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES", "all-devices scope"},
};

inline constexpr Symbol kFloatAtomics[] = {
    {0x1, "CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT", "global load and store"},
    {0x2, "CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT", "global add"},
    {0x4, "CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT", "global min and max"},
    {0x10000, "CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT", "local load and store"},
    {0x20000, "CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT", "local add"},
    {0x40000, "CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT", "local min and max"},
};

inline constexpr Symbol kSvmCapabilities[] = {
    {0x1, "CL_SVM_CAPABILITY_SINGLE_ADDRESS_SPACE_KHR", "single address space"},
    {0x2, "CL_SVM_CAPABILITY_SYSTEM_ALLOCATED_KHR", "system allocated"},
    {0x4, "CL_SVM_CAPABILITY_DEVICE_OWNED_KHR", "device owned"},
    {0x8, "CL_SVM_CAPABILITY_DEVICE_UNASSOCIATED_KHR", "device unassociated"},
    {0x10, "CL_SVM_CAPABILITY_CONTEXT_ACCESS_KHR", "context access"},
    {0x20, "CL_SVM_CAPABILITY_HOST_OWNED_KHR", "host owned"},
    {0x40, "CL_SVM_CAPABILITY_HOST_READ_KHR", "host read"},
    {0x80, "CL_SVM_CAPABILITY_HOST_WRITE_KHR", "host write"},
    {0x100, "CL_SVM_CAPABILITY_HOST_MAP_KHR", "host map"},
    {0x200, "CL_SVM_CAPABILITY_DEVICE_READ_KHR", "device read"},
    {0x400, "CL_SVM_CAPABILITY_DEVICE_WRITE_KHR", "device write"},
    {0x800, "CL_SVM_CAPABILITY_DEVICE_ATOMIC_ACCESS_KHR", "device atomic access"},
    {0x1000, "CL_SVM_CAPABILITY_CONCURRENT_ACCESS_KHR", "concurrent access"},
    {0x2000, "CL_SVM_CAPABILITY_CONCURRENT_ATOMIC_ACCESS_KHR", "concurrent atomic access"},
    {0x4000, "CL_SVM_CAPABILITY_INDIRECT_ACCESS_KHR", "indirect access"},
};

inline constexpr Symbol kClockScopes[] = {
    {1, "CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR", "device"},
    {2, "CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR", "work-group"},
    {4, "CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR", "sub-group"},
};

// Those of SPIR-V itself that kernels can have; an extension's are shown by number.
inline constexpr Symbol kSpirvCapabilities[] = {
    {4, "Addresses", "Addresses"},
    {5, "Linkage", "Linkage"},
    {6, "Kernel", "Kernel"},
    {7, "Vector16", "Vector16"},
    {8, "Float16Buffer", "Float16Buffer"},
    {9, "Float16", "Float16"},
    {10, "Float64", "Float64"},
    {11, "Int64", "Int64"},
    {12, "Int64Atomics", "Int64Atomics"},
    {13, "ImageBasic", "ImageBasic"},
    {14, "ImageReadWrite", "ImageReadWrite"},
    {15, "ImageMipmap", "ImageMipmap"},
    {17, "Pipes", "Pipes"},
    {18, "Groups", "Groups"},
    {19, "DeviceEnqueue", "DeviceEnqueue"},
    {20, "LiteralSampler", "LiteralSampler"},
    {22, "Int16", "Int16"},
    {38, "GenericPointer", "GenericPointer"},
    {39, "Int8", "Int8"},
    {43, "Sampled1D", "Sampled1D"},
    {44, "Image1D", "Image1D"},
    {46, "SampledBuffer", "SampledBuffer"},
    {47, "ImageBuffer", "ImageBuffer"},
    {58, "SubgroupDispatch", "SubgroupDispatch"},
    {59, "NamedBarrier", "NamedBarrier"},
    {60, "PipeStorage", "PipeStorage"},
    {61, "GroupNonUniform", "GroupNonUniform"},
    {62, "GroupNonUniformVote", "GroupNonUniformVote"},
    {63, "GroupNonUniformArithmetic", "GroupNonUniformArithmetic"},
    {64, "GroupNonUniformBallot", "GroupNonUniformBallot"},
    {65, "GroupNonUniformShuffle", "GroupNonUniformShuffle"},
    {66, "GroupNonUniformShuffleRelative", "GroupNonUniformShuffleRelative"},
    {67, "GroupNonUniformClustered", "GroupNonUniformClustered"},
};

inline constexpr Symbol kPlatformCommandBuffers[] = {
    {1, "CL_COMMAND_BUFFER_PLATFORM_UNIVERSAL_SYNC_KHR", "universal sync"},
    {2, "CL_COMMAND_BUFFER_PLATFORM_REMAP_QUEUES_KHR", "remap queues"},
    {4, "CL_COMMAND_BUFFER_PLATFORM_AUTOMATIC_REMAP_KHR", "automatic remap"},
};

inline constexpr Symbol kDeviceEnqueueFeatures[] = {
    {1, "CL_DEVICE_QUEUE_SUPPORTED", "supported"},
    {2, "CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT", "replaceable default queue"},
};

inline constexpr Symbol kPartitionKinds[] = {
    {0, "CL_NONE", "none"},
    {0x1086, "CL_DEVICE_PARTITION_EQUALLY", "equally"},
    {0x1087, "CL_DEVICE_PARTITION_BY_COUNTS", "by counts"},
    {0x1088, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN", "by affinity domain"},
    {0x4050, "CL_DEVICE_PARTITION_EQUALLY_EXT", "equally"},
    {0x4051, "CL_DEVICE_PARTITION_BY_COUNTS_EXT", "by counts"},
    {0x4052, "CL_DEVICE_PARTITION_BY_NAMES_INTEL_EXT", "by names"},
    {0x4053, "CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT", "by affinity domain"},
};

inline constexpr Symbol kAffinityDomains[] = {
    {1, "CL_DEVICE_AFFINITY_DOMAIN_NUMA", "NUMA node"},
    {2, "CL_DEVICE_AFFINITY_DOMAIN_L4_CACHE", "L4 cache"},
    {4, "CL_DEVICE_AFFINITY_DOMAIN_L3_CACHE", "L3 cache"},
    {8, "CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE", "L2 cache"},
    {16, "CL_DEVICE_AFFINITY_DOMAIN_L1_CACHE", "L1 cache"},
    {32, "CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE", "next level"},
};

inline constexpr Symbol kFissionDomains[] = {
    {1, "CL_AFFINITY_DOMAIN_L1_CACHE_EXT", "L1 cache"},
    {2, "CL_AFFINITY_DOMAIN_L2_CACHE_EXT", "L2 cache"},
    {3, "CL_AFFINITY_DOMAIN_L3_CACHE_EXT", "L3 cache"},
    {4, "CL_AFFINITY_DOMAIN_L4_CACHE_EXT", "L4 cache"},
    {16, "CL_AFFINITY_DOMAIN_NUMA_EXT", "NUMA node"},
    {0x100, "CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT", "next level"},
};

inline constexpr Symbol kCommandBufferFeatures[] = {
    {1, "CL_COMMAND_BUFFER_CAPABILITY_KERNEL_PRINTF_KHR", "printf"},
    {2, "CL_COMMAND_BUFFER_CAPABILITY_DEVICE_SIDE_ENQUEUE_KHR", "enqueue from kernels"},
    {4, "CL_COMMAND_BUFFER_CAPABILITY_SIMULTANEOUS_USE_KHR", "simultaneous use"},
    {8, "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR", "out of order"},
    {16, "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR", "several queues"},
};

inline constexpr Symbol kMutableDispatchFields[] = {
    {1, "CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR", "global offset"},
    {2, "CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR", "global size"},
    {4, "CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR", "local size"},
    {8, "CL_MUTABLE_DISPATCH_ARGUMENTS_KHR", "arguments"},
    {16, "CL_MUTABLE_DISPATCH_EXEC_INFO_KHR", "execution info"},
};

inline constexpr Symbol kTerminateFeatures[] = {
    {1, "CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR", "context"},
};

inline constexpr Symbol kDotProductInputs[] = {
    {1, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR", "four packed bytes"},
    {2, "CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR", "vectors of four bytes"},
};

inline constexpr Symbol kMemoryHandles[] = {
    {0x2060, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR", "file descriptor"},
    {0x2061, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR", "Win32"},
    {0x2062, "CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR", "Win32 KMT"},
    {0x2063, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KHR", "D3D11 texture"},
    {0x2064, "CL_EXTERNAL_MEMORY_HANDLE_D3D11_TEXTURE_KMT_KHR", "D3D11 KMT texture"},
    {0x2065, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_HEAP_KHR", "D3D12 heap"},
    {0x2066, "CL_EXTERNAL_MEMORY_HANDLE_D3D12_RESOURCE_KHR", "D3D12 resource"},
    {0x2067, "CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR", "dma-buf"},
};

inline constexpr Symbol kSemaphoreTypes[] = {
    {1, "CL_SEMAPHORE_TYPE_BINARY_KHR", "binary"},
};

inline constexpr Symbol kSemaphoreHandles[] = {
    {0x2055, "CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR", "file descriptor"},
    {0x2056, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KHR", "Win32"},
    {0x2057, "CL_SEMAPHORE_HANDLE_OPAQUE_WIN32_KMT_KHR", "Win32 KMT"},
    {0x2058, "CL_SEMAPHORE_HANDLE_SYNC_FD_KHR", "sync file"},
    {0x2059, "CL_SEMAPHORE_HANDLE_D3D12_FENCE_KHR", "D3D12 fence"},
};

inline constexpr Symbol kIntelFeatures[] = {
    {1, "CL_DEVICE_FEATURE_FLAG_DP4A_INTEL", "byte dot products"},
    {2, "CL_DEVICE_FEATURE_FLAG_DPAS_INTEL", "matrix engine"},
};

inline constexpr Symbol kIntelMemoryAccess[] = {
    {1, "CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL", "access"},
    {2, "CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL", "atomics"},
    {4, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL", "concurrent access"},
    {8, "CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL", "concurrent atomics"},
};

inline constexpr Symbol kIntelQueueAbilities[] = {
    {0x1, "CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL", "create single queue events"},
    {0x2, "CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL", "create cross queue events"},
    {0x4, "CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL", "single queue event wait list"},
    {0x8, "CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL", "cross queue event wait list"},
    {0x100, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL", "transfer buffer"},
    {0x200, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL", "transfer buffer rect"},
    {0x400, "CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL", "map buffer"},
    {0x800, "CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL", "fill buffer"},
    {0x1000, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL", "transfer image"},
    {0x2000, "CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL", "map image"},
    {0x4000, "CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL", "fill image"},
    {0x8000, "CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL", "transfer buffer image"},
    {0x10000, "CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL", "transfer image buffer"},
    {0x1000000, "CL_QUEUE_CAPABILITY_MARKER_INTEL", "marker"},
    {0x2000000, "CL_QUEUE_CAPABILITY_BARRIER_INTEL", "barrier"},
    {0x4000000, "CL_QUEUE_CAPABILITY_KERNEL_INTEL", "kernel"},
};

inline constexpr Symbol kIntelInterops[] = {
    {0x2008, "CL_GL_CONTEXT_KHR", "OpenGL"},  {0x2009, "CL_EGL_DISPLAY_KHR", "EGL"},
    {0x200a, "CL_GLX_DISPLAY_KHR", "GLX"},    {0x200b, "CL_WGL_HDC_KHR", "WGL"},
    {0x200c, "CL_CGL_SHAREGROUP_KHR", "CGL"}, {0x4097, "CL_CONTEXT_VA_API_DISPLAY_INTEL", "VA-API"},
};

inline constexpr Symbol kArmScheduling[] = {
    {1, "CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM", "kernel batching"},
    {2, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM", "batch size"},
    {4, "CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM", "batch size modifier"},
    {8, "CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM", "deferred flush"},
    {16, "CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM", "register allocation"},
    {32, "CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM", "warp throttling"},
    {64, "CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM", "batch queue size"},
};

inline constexpr Symbol kArmTermination[] = {
    {1, "CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM", "with success"},
    {2, "CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM", "with failure"},
    {4, "CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM", "reason can be asked"},
};

}  // namespace clscope::symbols
