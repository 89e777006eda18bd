// Cooperative groups. The checks know barriers, shuffles and most ranks by name.
#pragma once
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
// Projects test for the toolkit's include guard.
#define _COOPERATIVE_GROUPS_H_

namespace cooperative_groups {

__device__ inline unsigned __volume(dim3 __size) { return __size.x * __size.y * __size.z; }
__device__ inline unsigned __rank(dim3 __at, dim3 __size) {
  return (__at.z * __size.y + __at.y) * __size.x + __at.x;
}

class thread_group {
public:
  __device__ void sync() const;
  __device__ unsigned long long size() const, num_threads() const, thread_rank() const;
};

class thread_block : public thread_group {
public:
  static __device__ void sync();
  static __device__ unsigned thread_rank();
  static __device__ unsigned size() { return __volume(blockDim); }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ dim3 group_index() { return blockIdx; }
  static __device__ dim3 thread_index() { return threadIdx; }
  static __device__ dim3 group_dim() { return blockDim; }
  static __device__ dim3 dim_threads() { return blockDim; }
};

class grid_group : public thread_group {
public:
  __device__ bool is_valid() const;
  __device__ void sync() const;
  static __device__ unsigned long long thread_rank();
  static __device__ unsigned long long block_rank() { return __rank(blockIdx, gridDim); }
  static __device__ unsigned long long num_blocks() { return __volume(gridDim); }
  static __device__ unsigned long long size() { return num_blocks() * __volume(blockDim); }
  static __device__ unsigned long long num_threads() { return size(); }
  static __device__ dim3 block_index() { return blockIdx; }
  static __device__ dim3 group_dim() { return gridDim; }
  static __device__ dim3 dim_blocks() { return gridDim; }
};

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
class cluster_group : public thread_group {
public:
  static __device__ void sync(), barrier_arrive(), barrier_wait();
  static __device__ unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static __device__ unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static __device__ unsigned size() { return num_blocks() * __volume(blockDim); }
  static __device__ unsigned num_threads() { return size(); }
  static __device__ unsigned thread_rank() {
    return block_rank() * __volume(blockDim) + __rank(threadIdx, blockDim);
  }
  static __device__ dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static __device__ dim3 dim_blocks() { return __clusterDim(); }
  template <class _Tp> static __device__ _Tp *map_shared_rank(_Tp *__address, int __block) {
    return static_cast<_Tp *>(__cluster_map_shared_rank(__address, __block));
  }
};
__device__ inline cluster_group this_cluster() { return {}; }
#endif

class __lanes : public thread_group {
public:
  __device__ unsigned thread_rank() const, ballot(int) const;
  __device__ int any(int) const, all(int) const;
  template <class _Tp> __device__ _Tp shfl(_Tp, int) const;
  template <class _Tp> __device__ _Tp shfl_up(_Tp, unsigned) const;
  template <class _Tp> __device__ _Tp shfl_down(_Tp, unsigned) const;
  template <class _Tp> __device__ _Tp shfl_xor(_Tp, unsigned) const;
  template <class _Tp> __device__ unsigned match_any(_Tp __value) const {
    return __match_any_sync(~0U, __value);
  }
};

class coalesced_group : public __lanes {
public:
  __device__ unsigned size() const { return __popc(__activemask()); }
  __device__ unsigned num_threads() const { return size(); }
  __device__ unsigned meta_group_rank() const, meta_group_size() const;
};

template <unsigned _Size, class _Parent = void> class thread_block_tile : public __lanes {
public:
  thread_block_tile() = default;
  template <class _Other> __device__ thread_block_tile(const thread_block_tile<_Size, _Other> &) {}
  static __device__ constexpr unsigned size() { return _Size; }
  static __device__ constexpr unsigned num_threads() { return _Size; }
  static __device__ unsigned meta_group_rank() { return __rank(threadIdx, blockDim) / _Size; }
  static __device__ unsigned meta_group_size() { return (__volume(blockDim) + _Size - 1) / _Size; }
};

__device__ inline thread_block this_thread_block() { return {}; }
__device__ inline grid_group this_grid() { return {}; }
__device__ inline coalesced_group coalesced_threads() { return {}; }
__device__ inline thread_block_tile<1> this_thread() { return {}; }
template <unsigned _Size, class _Parent>
__device__ thread_block_tile<_Size, _Parent> tiled_partition(const _Parent &) {
  return {};
}
__device__ thread_group tiled_partition(const thread_group &, unsigned);
__device__ coalesced_group tiled_partition(const coalesced_group &, unsigned);
__device__ coalesced_group binary_partition(const __lanes &, bool);
template <class _Label> __device__ coalesced_group labeled_partition(const __lanes &, _Label);
template <class _Group> __device__ void sync(const _Group &);

} // namespace cooperative_groups
#endif
