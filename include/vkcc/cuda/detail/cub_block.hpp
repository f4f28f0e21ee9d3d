// CUB's collectives for a block. Every choice of algorithm gives the kernel library's.
#pragma once

#include "cub_warp.hpp"

namespace cub {

enum BlockReduceAlgorithm {
  BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY,
  BLOCK_REDUCE_RAKING,
  BLOCK_REDUCE_WARP_REDUCTIONS
};
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
  BLOCK_LOAD_DIRECT,
  BLOCK_LOAD_STRIPED,
  BLOCK_LOAD_VECTORIZE,
  BLOCK_LOAD_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE,
  BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
  BLOCK_STORE_DIRECT,
  BLOCK_STORE_STRIPED,
  BLOCK_STORE_VECTORIZE,
  BLOCK_STORE_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE,
  BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

namespace detail {

template <class Storage> class block_collective {
public:
  using TempStorage = Storage;

  block_collective() : storage_(own_storage()) {}
  block_collective(TempStorage &storage) : storage_(storage) {}

protected:
  static int rank() { return __vkcc_local_index(); }
  auto team() const { return vkcc::detail::workgroup_team{storage_}; }

  TempStorage &storage_;

private:
  static TempStorage &own_storage() {
    __shared__ TempStorage storage;
    return storage;
  }
};

/// The library has instructions for its own minimum and maximum.
template <class T, class Op> auto combiner(Op op) {
  if constexpr (std::is_arithmetic_v<T> && vkcc::detail::one_of<Op, Min, Max>)
    return vkcc::detail::combiner<T>(
        std::conditional_t<std::is_same_v<Op, Min>, vkcc::minimum<>, vkcc::maximum<>>{});
  else
    return vkcc::detail::combiner<T>(op);
}

template <bool Striped, int Threads, int Items> int position(int item) {
  return Striped ? item * Threads + __vkcc_local_index() : __vkcc_local_index() * Items + item;
}

} // namespace detail

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1,
          int = 0>
struct BlockReduce : detail::block_collective<vkcc::detail::scan_storage<T>> {
  using BlockReduce::block_collective::block_collective;

  template <class Op> T Reduce(T value, Op op) const {
    return this->team()
        .template scan<vkcc::detail::scan::reduce>(value, detail::combiner<T>(op))
        .value;
  }
  template <class Op> T Reduce(T value, Op op, int valid) const {
    if (valid >= int(this->team().size()))
      return Reduce(value, op);
    const auto sums =
        this->team().template scan<vkcc::detail::scan::inclusive>(value, detail::combiner<T>(op));
    return this->team().broadcast(sums.value, valid - 1);
  }
  template <int N, class Op> T Reduce(const T (&items)[N], Op op) const {
    return Reduce(detail::fold(items, op), op);
  }
  T Sum(T value) const { return Reduce(value, cub::Sum{}); }
  T Sum(T value, int valid) const { return Reduce(value, cub::Sum{}, valid); }
  template <int N> T Sum(const T (&items)[N]) const { return Reduce(items, cub::Sum{}); }
};

/// Each function takes a value or an array, and then, last and optionally, a place for the block's
/// total, or a function from that total to what comes before the block.
template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0>
struct BlockScan : detail::block_collective<vkcc::detail::scan_storage<T>> {
  using BlockScan::block_collective::block_collective;

  template <class In, class Out, class Op, class... Last>
  void InclusiveScan(const In &in, Out &out, Op op, Last &...last) const {
    run<false>(in, out, nullptr, op, last...);
  }
  template <class In, class Out, class Op, class... Last, detail::if_operator<Op, T> = 0>
  void ExclusiveScan(const In &in, Out &out, Op op, Last &...last) const {
    run<true>(in, out, nullptr, op, last...);
  }
  template <class In, class Out, class Op, class... Last, detail::if_operator<Op, T> = 0>
  void ExclusiveScan(const In &in, Out &out, T initial, Op op, Last &...last) const {
    run<true>(in, out, &initial, op, last...);
  }
  template <class In, class Out, class... Last>
  void InclusiveSum(const In &in, Out &out, Last &...last) const {
    InclusiveScan(in, out, Sum{}, last...);
  }
  template <class In, class Out, class... Last>
  void ExclusiveSum(const In &in, Out &out, Last &...last) const {
    ExclusiveScan(in, out, T{}, Sum{}, last...);
  }

private:
  void report(T total, vkcc::detail::running<T> &, T &aggregate) const { aggregate = total; }
  /// As in CUB, the whole first warp calls it, and the first thread's answer counts.
  template <class Callback>
  void report(T total, vkcc::detail::running<T> &carry, Callback &callback) const {
    if (this->rank() < 32)
      total = callback(total);
    carry = {this->team().broadcast(total, 0), true};
  }

  template <bool Exclusive, class In, class Op, class... Last>
  void run(const In &in, T &out, const T *initial, Op op, Last &...last) const {
    T one[] = {T(in)};
    run<Exclusive>(one, one, initial, op, last...);
    out = one[0];
  }
  template <bool Exclusive, int N, class Op, class... Last>
  void run(const T (&in)[N], T (&out)[N], const T *initial, Op op, Last &...last) const {
    auto combine = detail::combiner<T>(op);
    const auto before = this->team().template scan<vkcc::detail::scan::exclusive>(
        detail::fold(in, combine), combine);
    vkcc::detail::running<T> carry{initial ? *initial : in[0], initial != nullptr};
    (report(before.total, carry, last), ...);
    if (!before.first)
      carry.append(before.value, combine);
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const T previous = carry.value;
      carry.append(in[i], combine);
      out[i] = Exclusive ? previous : carry.value;
    }
  }
};

template <class T, int X, int Items, BlockLoadAlgorithm How = BLOCK_LOAD_DIRECT, int Y = 1,
          int Z = 1, int = 0>
struct BlockLoad : detail::block_collective<NullType> {
  using block_collective::block_collective;

  template <class In, class... Default>
  void Load(In in, T (&items)[Items], int valid = INT_MAX, Default... otherwise) const {
#pragma unroll
    for (int i = 0; i < Items; ++i)
      if (const int at = detail::position<How == BLOCK_LOAD_STRIPED, X * Y * Z, Items>(i);
          at < valid)
        items[i] = in[at];
      else
        ((items[i] = otherwise), ...);
  }
};

template <class T, int X, int Items, BlockStoreAlgorithm How = BLOCK_STORE_DIRECT, int Y = 1,
          int Z = 1, int = 0>
struct BlockStore : detail::block_collective<NullType> {
  using block_collective::block_collective;

  template <class Out> void Store(Out out, const T (&items)[Items], int valid = INT_MAX) const {
#pragma unroll
    for (int i = 0; i < Items; ++i)
      if (const int at = detail::position<How == BLOCK_STORE_STRIPED, X * Y * Z, Items>(i);
          at < valid)
        out[at] = items[i];
  }
};

} // namespace cub
