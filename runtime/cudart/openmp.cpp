// OpenMP in the host code of CUDA files. clang compiles that code to calls of LLVM's library, but
// the program's other files and its link use gcc's, and two libraries would each have threads of
// their own. So these functions do the common constructs with gcc's. Tasks, ordered loops and
// cancellation are missing, and fail to link by name.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdarg>
#include <cstdint>
#include <type_traits>
#include <utility>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are not ours.
using Count = unsigned long long;

extern "C" {
void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_barrier();
bool GOMP_single_start();
void GOMP_critical_name_start(void *lock);
void GOMP_critical_name_end(void *lock);
bool GOMP_loop_ull_dynamic_start(bool up, Count start, Count end, Count step, Count chunk,
                                 Count *first, Count *last);
bool GOMP_loop_ull_dynamic_next(Count *first, Count *last);
void GOMP_loop_end_nowait();
int omp_get_thread_num();
int omp_get_num_threads();
}

namespace {

constexpr std::size_t most_captures = 256;

struct Region {
  void (*body)();
  std::array<void *, most_captures> captures;
};

template <std::size_t> using Capture = void *;

/// The caller removes the arguments, so a function may be given more than it takes.
template <std::size_t... Index> void enter(const Region &region, std::index_sequence<Index...>) {
  std::int32_t thread = omp_get_thread_num();
  reinterpret_cast<void (*)(std::int32_t *, std::int32_t *, Capture<Index>...)>(region.body)(
      &thread, &thread, region.captures[Index]...);
}

thread_local unsigned wanted_threads = 0;
/// How many regions under a false `if` this thread is in. gcc's library does not know of them.
thread_local int serial_depth = 0;

int team_size() { return serial_depth != 0 ? 1 : omp_get_num_threads(); }
int team_rank() { return serial_depth != 0 ? 0 : omp_get_thread_num(); }

/// clang counts every loop from `lower` to `upper`, in steps of one.
template <class T>
void share_evenly(int schedule, std::int32_t *is_last, T *lower, T *upper,
                  std::make_signed_t<T> *stride, Count chunk) {
  constexpr int chunked = 33, without_modifiers = 0xffff;
  const Count count = Count(*upper - *lower) + 1, threads = team_size(), rank = team_rank();
  Count first = rank * (count / threads) + std::min(rank, count % threads),
        size = count / threads + (rank < count % threads);
  *stride = count;
  *is_last = size != 0 && first + size == count;
  if ((schedule & without_modifiers) == chunked) {
    size = std::clamp<Count>(chunk, 1, count);
    first = std::min(rank * size, count);
    *stride = size * threads;
    *is_last = (count - 1) / size % threads == rank;
  }
  *lower += first;
  *upper = *lower + size - 1;
}

struct DynamicLoop {
  Count lower, count, chunk;
  bool has_started;
};
/// Loops nest, through inner regions.
thread_local std::array<DynamicLoop, 16> loops;
thread_local std::size_t loop_depth = 0;

template <class T>
int take_chunk(std::int32_t *is_last, T *lower, T *upper, std::make_signed_t<T> *stride) {
  DynamicLoop &loop = loops.at(loop_depth - 1);
  Count first = 0, end = loop.count;
  const bool has_started = std::exchange(loop.has_started, true);
  const bool found =
      serial_depth != 0 ? !has_started
      : has_started ? GOMP_loop_ull_dynamic_next(&first, &end)
                    : GOMP_loop_ull_dynamic_start(true, 0, loop.count, 1, loop.chunk, &first, &end);
  if (!found) {
    if (serial_depth == 0)
      GOMP_loop_end_nowait();
    --loop_depth;
    return 0;
  }
  *lower = loop.lower + first;
  *upper = loop.lower + end - 1;
  *stride = 1;
  *is_last = end == loop.count;
  return 1;
}

} // namespace

#define VKCC_LOOPS(suffix, T)                                                                      \
  void __kmpc_for_static_init_##suffix(void *, int, int schedule, std::int32_t *is_last,           \
                                       std::add_pointer_t<T> lower, std::add_pointer_t<T> upper,   \
                                       std::make_signed_t<T> *stride, std::make_signed_t<T>,       \
                                       std::make_signed_t<T> chunk) {                              \
    share_evenly(schedule, is_last, lower, upper, stride, chunk);                                  \
  }                                                                                                \
  void __kmpc_dispatch_init_##suffix(void *, int, int, T lower, T upper, std::make_signed_t<T>,    \
                                     std::make_signed_t<T> chunk) {                                \
    loops.at(loop_depth++) = {Count(lower), Count(upper - lower) + 1, std::max<Count>(chunk, 1),   \
                              false};                                                              \
  }                                                                                                \
  int __kmpc_dispatch_next_##suffix(void *, int, std::int32_t *is_last,                            \
                                    std::add_pointer_t<T> lower, std::add_pointer_t<T> upper,      \
                                    std::make_signed_t<T> *stride) {                               \
    return take_chunk(is_last, lower, upper, stride);                                              \
  }

extern "C" {

int __kmpc_global_thread_num(void *) { return team_rank(); }
void __kmpc_push_num_threads(void *, int, int threads) { wanted_threads = threads; }
void __kmpc_push_proc_bind(void *, int, int) {}

void __kmpc_fork_call(void *, int count, void (*body)(), ...) {
  Region region{body, {}};
  std::va_list captures;
  va_start(captures, body);
  for (int i = 0; i < count; ++i)
    region.captures.at(i) = va_arg(captures, void *);
  va_end(captures);
  const int outer_depth = std::exchange(serial_depth, 0);
  GOMP_parallel(
      [](void *data) {
        enter(*static_cast<Region *>(data), std::make_index_sequence<most_captures>());
      },
      &region, std::exchange(wanted_threads, 0), 0);
  serial_depth = outer_depth;
}

void __kmpc_serialized_parallel(void *, int) {
  wanted_threads = 0;
  ++serial_depth;
}
void __kmpc_end_serialized_parallel(void *, int) { --serial_depth; }

VKCC_LOOPS(4, std::int32_t)
VKCC_LOOPS(4u, std::uint32_t)
VKCC_LOOPS(8, std::int64_t)
VKCC_LOOPS(8u, std::uint64_t)
void __kmpc_for_static_fini(void *, int) {}
void __kmpc_dispatch_deinit(void *, int) {}

void __kmpc_barrier(void *, int) {
  if (serial_depth == 0)
    GOMP_barrier();
}
void __kmpc_flush(void *) { std::atomic_thread_fence(std::memory_order_seq_cst); }
int __kmpc_master(void *, int) { return team_rank() == 0; }
void __kmpc_end_master(void *, int) {}
int __kmpc_single(void *, int) { return serial_depth != 0 || GOMP_single_start(); }
void __kmpc_end_single(void *, int) {}
void __kmpc_critical(void *, int, void *lock) { GOMP_critical_name_start(lock); }
void __kmpc_end_critical(void *, int, void *lock) { GOMP_critical_name_end(lock); }

// The answer 1 has each thread add its own part, under the lock.
int __kmpc_reduce_nowait(void *, int, int, std::size_t, void *, void *, void *lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce_nowait(void *, int, void *lock) { GOMP_critical_name_end(lock); }
int __kmpc_reduce(void *where, int thread, int count, std::size_t size, void *data, void *combine,
                  void *lock) {
  return __kmpc_reduce_nowait(where, thread, count, size, data, combine, lock);
}
void __kmpc_end_reduce(void *where, int thread, void *lock) {
  GOMP_critical_name_end(lock);
  __kmpc_barrier(where, thread);
}

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
