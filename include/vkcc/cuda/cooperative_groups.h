// Cooperative groups: the grid, the block, its tiles, and other parts of a warp.
#pragma once
#define _COOPERATIVE_GROUPS_H_

#include "cuda_runtime.h"

namespace cooperative_groups {

/// Any group, whose kind is known when the kernel runs.
class thread_group {
public:
  /// The block.
  thread_group() = default;
  /// A part of a warp.
  explicit thread_group(unsigned lanes) : lanes_(lanes), is_block_(false) {}

  unsigned long long size() const {
    return is_block_ ? vkcc::cuda::block_threads() : __popc(lanes_);
  }
  unsigned long long num_threads() const { return size(); }
  unsigned long long thread_rank() const {
    return is_block_ ? __vkcc_local_index() : __popc(lanes_ & vkcc::cuda::lanes_below());
  }
  void sync() const {
    if (is_block_)
      __syncthreads();
    else
      __syncwarp(lanes_);
  }
  unsigned lanes() const { return lanes_; }
  bool is_block() const { return is_block_; }

private:
  unsigned lanes_ = 0;
  /// The compiler can tell this where it cannot tell the lanes, and so knows which barrier is
  /// meant.
  bool is_block_ = true;
};

struct thread_block : thread_group {
  static unsigned size() { return vkcc::cuda::block_threads(); }
  static unsigned num_threads() { return size(); }
  static unsigned thread_rank() { return __vkcc_local_index(); }
  static void sync() { __syncthreads(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }

  /// The whole barrier is in the wait, as in CUDA.
  struct arrival_token {};
  static arrival_token barrier_arrive() { return {}; }
  static void barrier_wait(arrival_token &&) { sync(); }
};

namespace details {

/// The operations of a part of a warp. `Self` says where its ranks lie among the lanes.
template <class Self> class warp_part : public thread_group {
public:
  warp_part(unsigned lanes, unsigned index, unsigned count)
      : thread_group(lanes), index_(index), count_(count) {}

  unsigned size() const { return __popc(lanes()); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return __popc(lanes() & vkcc::cuda::lanes_below()); }
  unsigned meta_group_rank() const { return index_; }
  unsigned meta_group_size() const { return count_; }
  void sync() const { __syncwarp(lanes()); }

  template <class T> T shfl(T value, unsigned rank) const {
    return T(vkcc::cuda::shuffle(lanes(), value, self().lane_of(rank % self().size())));
  }
  template <class T> T shfl_up(T value, unsigned delta) const {
    const unsigned rank = self().thread_rank();
    return shfl(value, delta <= rank ? rank - delta : rank);
  }
  template <class T> T shfl_down(T value, unsigned delta) const {
    const unsigned rank = self().thread_rank();
    return shfl(value, delta < self().size() - rank ? rank + delta : rank);
  }
  template <class T> T shfl_xor(T value, unsigned bits) const {
    return shfl(value, self().thread_rank() ^ bits);
  }

  int any(int predicate) const { return __any_sync(lanes(), predicate); }
  int all(int predicate) const { return __all_sync(lanes(), predicate); }
  unsigned ballot(int predicate) const { return self().ranks(__ballot_sync(lanes(), predicate)); }
  template <class T> unsigned match_any(T value) const {
    return self().ranks(__match_any_sync(lanes(), value));
  }
  template <class T> unsigned match_all(T value, int &all) const {
    return self().ranks(__match_all_sync(lanes(), value, &all));
  }

private:
  const Self &self() const { return static_cast<const Self &>(*this); }

  unsigned index_, count_;
};

inline unsigned tile_lanes(unsigned size) {
  return size == 32 ? ~0U : ((1U << size) - 1) << (vkcc::cuda::lane() & -size);
}

/// A barrier for the block. It is true for one thread, whichever have returned.
VKCC_CUDA_FUNCTION bool first_to_come() {
  static __attribute__((annotate("vkcc.shared"))) unsigned chosen;
  chosen = __vkcc_local_index();
  __syncthreads();
  return chosen == __vkcc_local_index();
}

template <unsigned Size> struct small_tile : warp_part<small_tile<Size>> {
  small_tile(unsigned index, unsigned count)
      : small_tile::warp_part(tile_lanes(Size), index, count) {}

  static unsigned thread_rank() { return __vkcc_local_index() % Size; }
  static constexpr unsigned size() { return Size; }
  static unsigned lane_of(unsigned rank) { return (vkcc::cuda::lane() & -Size) | rank; }
  static unsigned ranks(unsigned lanes) { return lanes >> lane_of(0); }
};

/// A tile of several warps.
template <unsigned Size> class large_tile {
public:
  large_tile(unsigned index, unsigned count) : index_(index), count_(count) {}

  static unsigned thread_rank() { return __vkcc_local_index() % Size; }
  unsigned meta_group_rank() const { return index_; }
  unsigned meta_group_size() const { return count_; }
  static void sync() { __vkcc_tile_barrier(Size); }

  /// Each thread with `gives` leaves the value of its warp. Returns `use(of)`, where `of(i)` is
  /// that of the tile's warp `i`.
  template <class T, class Use> static auto share(const T &value, bool gives, Use use) {
    static __attribute__((annotate("vkcc.shared"))) unsigned slots[32][(sizeof(T) + 3) / 4];
    const unsigned warp = __vkcc_local_index() / 32;
    if (gives)
      __builtin_memcpy(slots[warp], &value, sizeof(T));
    sync();
    const auto result = use([&](unsigned index) {
      T other = value;
      __builtin_memcpy(&other, slots[(warp & -(Size / 32)) + index], sizeof(T));
      return other;
    });
    sync();
    return result;
  }

  /// As in CUDA, all threads must name the same rank.
  template <class T> static T shfl(T value, unsigned rank) {
    return share(value, thread_rank() == rank, [&](auto of) { return of(rank / 32); });
  }
  static int any(int predicate) {
    return share(__any_sync(~0U, predicate), vkcc::cuda::lane() == 0, [](auto of) {
      int found = 0;
      for (unsigned warp = 0; warp < Size / 32; ++warp)
        found |= of(warp);
      return found;
    });
  }
  static int all(int predicate) { return !any(!predicate); }

private:
  unsigned index_, count_;
};

template <unsigned Size, bool = (Size > 32)> struct tile_kind {
  using type = small_tile<Size>;
};
template <unsigned Size> struct tile_kind<Size, true> {
  using type = large_tile<Size>;
};

} // namespace details

template <unsigned Size, class Parent = void>
struct thread_block_tile : details::tile_kind<Size>::type {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0,
                "the size of a tile is a power of two, up to 1024");

  thread_block_tile(unsigned index, unsigned count)
      : details::tile_kind<Size>::type(index, count) {}
  template <class Other>
  thread_block_tile(const thread_block_tile<Size, Other> &other)
      : thread_block_tile(other.meta_group_rank(), other.meta_group_size()) {}

  static constexpr unsigned size() { return Size; }
  static constexpr unsigned num_threads() { return Size; }
};

struct coalesced_group : details::warp_part<coalesced_group> {
  using warp_part::warp_part;

  unsigned lane_of(unsigned rank) const { return vkcc::cuda::nth_lane(lanes(), rank); }
  unsigned ranks(unsigned set) const {
    unsigned packed = 0;
    for (; set != 0; set &= set - 1)
      packed |= 1U << __popc(lanes() & ((set & -set) - 1));
    return packed;
  }
};

struct grid_group {
  static bool is_valid() { return __vkcc_supplied(vkcc::detail::supply::grid) != nullptr; }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }
  static dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }
  static unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
  static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static unsigned long long size() { return num_blocks() * thread_block::size(); }
  static unsigned long long num_threads() { return size(); }
  static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }

  /// One thread of each block counts it in. The last to come starts the next generation.
  template <int = 0> static void sync() {
    VKCC_DETAIL_REQUIRE(is_valid(), "a grid-wide 'sync' needs a cooperative launch");
    unsigned *arrived = __vkcc_supplied(vkcc::detail::supply::grid), *generation = arrived + 1;
    __threadfence();
    if (details::first_to_come()) {
      const unsigned current = __atomic_load_n(generation, __ATOMIC_ACQUIRE);
      if (__atomic_add_fetch(arrived, 1, __ATOMIC_ACQ_REL) == gridDim.x * gridDim.y * gridDim.z) {
        __atomic_store_n(arrived, 0, __ATOMIC_RELAXED);
        __atomic_store_n(generation, current + 1, __ATOMIC_RELEASE);
      }
      while (__atomic_load_n(generation, __ATOMIC_RELAXED) == current) {
      }
      __threadfence();
    }
    __syncthreads();
  }
  using arrival_token = thread_block::arrival_token;
  static arrival_token barrier_arrive() { return {}; }
  template <int = 0> static void barrier_wait(arrival_token &&) { sync(); }
};

VKCC_CUDA_REFUSED("'this_cluster' is not supported: vkcc has no clusters; use one block")
grid_group this_cluster();
VKCC_CUDA_REFUSED("'this_multi_grid' is not supported; synchronise the devices from the host")
grid_group this_multi_grid();
using cluster_group = grid_group;
using multi_grid_group = grid_group;

inline grid_group this_grid() { return {}; }
inline thread_block this_thread_block() { return {}; }
template <class Block> thread_block this_thread_block(Block &) { return {}; }
template <unsigned = 1024> struct block_tile_memory {};
inline thread_block_tile<1> this_thread() { return {0, 1}; }
VKCC_CUDA_FUNCTION coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

template <unsigned Size, class Parent>
thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return {parent.thread_rank() / Size, (parent.size() + Size - 1) / Size};
}
VKCC_CUDA_FUNCTION thread_group tiled_partition(const thread_group &parent, unsigned size) {
  VKCC_DETAIL_REQUIRE(size <= 32 && __popc(size) == 1, "a tile has 1, 2, 4, 8, 16 or 32 threads");
  if (!parent.is_block())
    return thread_group(__match_any_sync(parent.lanes(), unsigned(parent.thread_rank()) / size));
  const unsigned left = thread_block::size() - (__vkcc_local_index() & -32);
  return thread_group(details::tile_lanes(size) & (left < 32 ? (1U << left) - 1 : ~0U));
}
/// A group that fits in one tile stays as it is, and so keeps its place among its own siblings.
VKCC_CUDA_FUNCTION coalesced_group tiled_partition(const coalesced_group &parent, unsigned size) {
  const unsigned lanes = tiled_partition(thread_group(parent), size).lanes();
  if (parent.size() <= size)
    return parent;
  return {lanes, parent.thread_rank() / size, (parent.size() + size - 1) / size};
}

/// The side that is false comes first. If all lanes agree, there is only one group.
template <class Parent> coalesced_group binary_partition(const Parent &parent, bool side) {
  const unsigned set = __ballot_sync(parent.lanes(), side), all = __ballot_sync(parent.lanes(), 1);
  const bool split = set != 0 && set != all;
  return {side ? set : all & ~set, split && side, split ? 2U : 1U};
}
/// The groups are in the order of their first lanes, unless the label is a `bool`.
template <class Parent, class Label>
coalesced_group labeled_partition(const Parent &parent, Label label) {
  if constexpr (vkcc::detail::same<Label, bool>) {
    return binary_partition(parent, label);
  } else {
    const unsigned own = __match_any_sync(parent.lanes(), label);
    const unsigned leaders = __ballot_sync(parent.lanes(), (own & vkcc::cuda::lanes_below()) == 0);
    return {own, unsigned(__popc(leaders & ((own & -own) - 1))), unsigned(__popc(leaders))};
  }
}

template <class Group> void sync(const Group &group) { group.sync(); }
template <class Group> void synchronize(const Group &group) { group.sync(); }
template <class Group> auto thread_rank(const Group &group) { return group.thread_rank(); }
template <class Group> auto group_size(const Group &group) { return group.size(); }

template <class Group, class Function, class... Args>
void invoke_one(const Group &group, Function &&function, Args &&...args) {
  if (group.thread_rank() == 0)
    function(static_cast<Args &&>(args)...);
}
template <class Group, class Function, class... Args>
auto invoke_one_broadcast(const Group &group, Function &&function, Args &&...args) {
  decltype(function(args...)) result{};
  invoke_one(group, [&] { result = function(static_cast<Args &&>(args)...); });
  return group.shfl(result, 0);
}

} // namespace cooperative_groups
