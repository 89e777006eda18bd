// The rows of the table of effects that go by qualified name. Most of CUDA needs none, because its
// functions have bodies that come down to inline PTX.

#include "checks/cuda/Effects.h"

#include "llvm/ADT/STLExtras.h"

namespace fencelint::cuda {
namespace {

using enum CallEffect::Kind;

// The first row that matches counts.
constexpr CallEffect calls[] = {
    {"__syncthreads", Instruction, "bar.sync"},
    {"__syncthreads_*", Instruction, "bar.red", "v"},
    {"__nvvm_bar0_*", Instruction, "bar.red", "v"},
    {"__barrier_sync*", Instruction, "barrier.sync", "bn"},
    {"__nvvm_bar_sync", Instruction, "bar.sync", "b"},
    {"__nvvm_barrier_sync*", Instruction, "barrier.sync", "bn"},
    {"__syncwarp", Instruction, "bar.warp.sync", "n"},
    {"__nvvm_bar_warp_sync", Instruction, "bar.warp.sync", "n"},
    {"__cluster_barrier_arrive", Instruction, "barrier.cluster.arrive"},
    {"__cluster_barrier_arrive_relaxed", Instruction, "barrier.cluster.arrive.relaxed"},
    {"__cluster_barrier_wait", Instruction, "barrier.cluster.wait"},
    {"__nvvm_barrier_cluster_arrive", Instruction, "barrier.cluster.arrive"},
    {"__nvvm_barrier_cluster_arrive_relaxed", Instruction, "barrier.cluster.arrive.relaxed"},
    {"__nvvm_barrier_cluster_wait", Instruction, "barrier.cluster.wait"},
    {"__cluster_map_shared_rank", Instruction, "mapa"},
    {"__nvvm_mapa*", Instruction, "mapa"},
    {"__nvvm_membar_cta", Instruction, "membar.cta"},
    {"__nvvm_membar_gl", Instruction, "membar.gl"},
    {"__nvvm_membar_sys", Instruction, "membar.sys"},
    {"__nvvm_fence_sc_cluster", Instruction, "fence.sc.cluster"},
    {"__sync_synchronize", Instruction, "fence.sc.sys"},
    {"__atomic_thread_fence", Instruction, "fence.sc.sys"},
    {"_mm_mfence", Instruction, "fence.sc.sys"},
    {"_mm_sfence", Instruction, "fence.release.sys"},
    {"_mm_lfence", Instruction, "fence.acquire.sys"},
    // What these do is not worked out, as for any `call`.
    {"__nvvm_atom_*", Instruction, "call"},
    {"__nvvm_mbarrier_*", Instruction, "call"},
    {"cudaGridDependencySynchronize", Instruction, "griddepcontrol.wait"},
    {"cudaTriggerProgrammaticLaunchCompletion", Instruction, "griddepcontrol.launch_dependents"},

    {"__shfl_sync", Instruction, "shfl", "-v"},
    {"__shfl_up_sync", Instruction, "shfl", "-v"},
    {"__shfl_down_sync", Instruction, "shfl", "-v"},
    {"__shfl_xor_sync", Instruction, "shfl", "-v"},
    {"__shfl*", Instruction, "shfl", "v"},
    {"__any_sync", Instruction, "vote", "-v"},
    {"__all_sync", Instruction, "vote", "-v"},
    {"__uni_sync", Instruction, "vote", "-v"},
    {"__ballot_sync", Instruction, "vote", "-v"},
    {"__any", Instruction, "vote", "v"},
    {"__all", Instruction, "vote", "v"},
    {"__ballot", Instruction, "vote", "v"},
    {"__match_any_sync", Instruction, "match", "-v"},
    {"__match_all_sync", Instruction, "match", "-v"},
    {"__reduce_*", Instruction, "redux", "-v"},

    {"__ldg", Instruction, "ld.nc", "a"},
    {"__ldca", Instruction, "ld.ca", "a"},
    {"__ldcg", Instruction, "ld.cg", "a"},
    {"__ldcs", Instruction, "ld.cs", "a"},
    {"__ldcv", Instruction, "ld.cv", "a"},
    {"__ldlu", Instruction, "ld.lu", "a"},
    {"__stcg", Instruction, "st.cg", "av"},
    {"__stcs", Instruction, "st.cs", "av"},
    {"__stwb", Instruction, "st.wb", "av"},
    {"__stwt", Instruction, "st.wt", "av"},
    {"tex1D*", Texture},
    {"tex2D*", Texture},
    {"tex3D*", Texture},
    {"texCubemap*", Texture},
    {"surf1D*", Texture},
    {"surf2D*", Texture},
    {"surf3D*", Texture},
    {"surfCubemap*", Texture},
    {"__trap", Instruction, "trap"},
    {"__assert_fail", Instruction, "trap"},
    {"__assertfail", Instruction, "trap"},

    // A member's scope and participants come from its class.
    {"group::sync", Instruction, "barrier.sync"},
    {"group::barrier_arrive", Instruction, "barrier.arrive"},
    {"group::barrier_wait", Instruction, "barrier.cluster.wait"},
    {"group::shfl*", Instruction, "shfl", "v"},
    {"group::any", Instruction, "vote", "v"},
    {"group::all", Instruction, "vote", "v"},
    {"group::ballot", Instruction, "vote", "v"},
    {"group::thread_rank", GroupRank},
    {"group::num_threads", GroupSize},
    {"group::size", GroupSize},
    {"cooperative_groups::this_thread_block", MakeBlockGroup},
    {"cooperative_groups::tiled_partition", MakeTile},
    {"barrier::arrive_and_wait", Instruction, "barrier.sync"},
    {"barrier::arrive*", Instruction, "mbarrier.arrive"},
    {"barrier::count_down", Instruction, "mbarrier.arrive"},
    {"barrier::release", Instruction, "mbarrier.arrive"},
    {"barrier::wait*", Instruction, "mbarrier.try_wait"},
    {"barrier::try_*", Instruction, "mbarrier.try_wait"},
    {"barrier::acquire", Instruction, "mbarrier.try_wait"},
    {"barrier::*", Instruction, "mbarrier.init"},

    {"__nvvm_read_ptx_sreg_*", SpecialRegister},
    {"dim3::dim3", MakeDim3},
    {"min", Minimum},
    {"umin", Minimum},
    {"max", Maximum},
    {"umax", Maximum},
    {"fmin", Minimum},
    {"fminf", Minimum},
    {"fmax", Maximum},
    {"fmaxf", Maximum},
    {"abs", Magnitude},
    {"fabs", Magnitude},
    {"fabsf", Magnitude},
    {"sqrt", Magnitude},
    {"sqrtf", Magnitude},
    {"exp", Magnitude},
    {"expf", Magnitude},
    {"__expf", Magnitude},
    {"memcpy", CopyBytes},
    {"__builtin_memcpy", CopyBytes},
    {"memset", FillBytes},
    {"__builtin_memset", FillBytes},
    {"malloc", Allocate},
    {"calloc", Allocate},
    {"realloc", Allocate},
    {"aligned_alloc", Allocate},
    {"free", Harmless},
    {"printf", Print},
    {"vprintf", Print},
    {"__nanosleep", Harmless},
    {"__builtin_assume", Harmless},

    {"__builtin_expect", SameValue, "", "v-"},
    {"__builtin_assume_aligned", SameValue, "", "v-"},
    {"__builtin_addressof", SameValue, "", "v"},
    {"__cvta_*", SameValue, "", "v"},
    {"__nvvm_get_smem_pointer", SameValue, "", "v"},
    {"__float_as_*", SameValue, "", "v"},
    {"__double_as_*", SameValue, "", "v"},
    {"__half_as_*", SameValue, "", "v"},
    {"__bfloat16_as_*", SameValue, "", "v"},
    {"__short_as_*", SameValue, "", "v"},
    {"__ushort_as_*", SameValue, "", "v"},
    {"__int_as_*", SameValue, "", "v"},
    {"__uint_as_*", SameValue, "", "v"},
    {"__longlong_as_*", SameValue, "", "v"},
    {"std::move", SameValue, "", "v"},
    {"std::move_if_noexcept", SameValue, "", "v"},
    {"std::forward", SameValue, "", "v"},
    {"std::as_const", SameValue, "", "v"},
    {"std::addressof", SameValue, "", "v"},
    {"std::__addressof", SameValue, "", "v"},

    {"cudaSetDevice", SetDevice},
    {"cuCtxSetCurrent", SetDevice},
    {"cuCtxPushCurrent*", SetDevice},
    {"cudaDeviceSynchronize", HostWait},
    {"cudaThreadSynchronize", HostWait},
    {"cudaStreamSynchronize", HostWait},
    {"cudaEventSynchronize", HostWait},
    {"cudaStreamQuery", HostWait},
    {"cudaEventQuery", HostWait},
    {"cudaStreamWaitEvent", HostWait},
    {"cudaFree", HostWait},
    {"cudaMemcpy", HostWait},
    {"cudaMemcpy2D", HostWait},
    {"cudaMemcpy3D", HostWait},
    {"cudaMemcpyPeer", HostWait},
    {"cudaMemcpyToSymbol", HostWait},
    {"cudaMemcpyFromSymbol", HostWait},
    {"cudaMalloc", AllocateThrough},
    {"cudaMallocAsync", AllocateThrough},
    {"cudaMallocHost", AllocateThrough},
    {"cudaMallocManaged", AllocateThrough},
    {"cudaHostAlloc", AllocateThrough},
    {"cudaHostGetDevicePointer", TranslateAddress},
    {"cudaGetSymbolAddress", TranslateAddress},
    {"cudaIpcOpenMemHandle", ImportMemory},
    {"cuIpcOpenMemHandle*", ImportMemory},
    {"cuMemMap", MapMemory},
    {"cudaIpcGetMemHandle", ShareMemory},
    {"cuIpcGetMemHandle", ShareMemory},
    {"cudaDeviceEnablePeerAccess", ShareMemory},
    {"cuCtxEnablePeerAccess", ShareMemory},
    {"cuMemImportFromShareableHandle", ShareMemory},
    {"cuMemExportToShareableHandle", ShareMemory},
    {"cuMulticast*", ShareMemory},
    {"nvshmem_ptr", ShareMemory},
    {"cudaLaunchKernelEx*", LaunchByConfig},
    {"cudaLaunchKernel", Launch},
    {"cudaLaunchCooperativeKernel", Launch},
};

using enum ClassEffect::Extent;

constexpr ClassEffect classes[] = {
    {"cooperative_groups::thread_group", "group", AsMade},
    {"cooperative_groups::coalesced_group", "group", Fixed, ThreadScope::Warp},
    {"cooperative_groups::thread_block_tile", "group", TemplateThreads},
    {"cooperative_groups::details::thread_block_tile_impl", "group", TemplateThreads},
    {"cooperative_groups::__single_warp_thread_block_tile", "group", TemplateThreads},
    {"cooperative_groups::__multi_warp_thread_block_tile", "group", TemplateThreads},
    {"cooperative_groups::thread_block", "group", Fixed, ThreadScope::Block},
    {"cooperative_groups::cluster_group", "group", Fixed, ThreadScope::Cluster},
    {"cooperative_groups::grid_group", "group", Fixed, ThreadScope::Device},
    {"cooperative_groups::multi_grid_group", "group", Fixed, ThreadScope::System},
    {"cuda::barrier", "barrier", TemplateScope},
    {"cuda::latch", "barrier", TemplateScope},
    {"cuda::counting_semaphore", "barrier", TemplateScope},
    {"cuda::std::barrier", "barrier", TemplateScope},
    {"cuda::std::__barrier_base", "barrier", TemplateScope},
    {"cuda::std::__latch_base", "barrier", TemplateScope},
    {"cuda::std::__atomic_semaphore", "barrier", TemplateScope},
    {"cuda::std::__atomic_semaphore_base", "barrier", TemplateScope},
};

} // namespace

const CallEffect *effectOfCall(llvm::StringRef name) {
  // With a stream for each thread, macros give the runtime's functions these endings.
  if (!name.consume_back("_ptds"))
    name.consume_back("_ptsz");
  const CallEffect *row = llvm::find_if(calls, [&](const CallEffect &effect) {
    return effect.name.ends_with("*") ? name.starts_with(effect.name.drop_back())
                                      : name == effect.name;
  });
  return row == std::end(calls) ? nullptr : row;
}

const ClassEffect *effectOfClass(llvm::StringRef name) {
  const ClassEffect *row =
      llvm::find_if(classes, [&](const ClassEffect &effect) { return effect.name == name; });
  return row == std::end(classes) ? nullptr : row;
}

} // namespace fencelint::cuda
