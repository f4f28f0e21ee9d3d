// vkcc::gemm.
#include "blas/plan.hpp"

#include <vkcc/blas.hpp>

#include <algorithm>
#include <mutex>
#include <optional>

namespace vkcc {
namespace {

using namespace blas;

const Module &module_of(Library library) {
  static std::mutex mutex;
  static std::array<std::optional<Module>, 4> modules;
  const std::scoped_lock lock(mutex);
  std::optional<Module> &module = modules[static_cast<std::size_t>(library)];
  return module ? *module : module.emplace(code_of(library));
}

class QueueLauncher : public Launcher {
public:
  QueueLauncher(const Device &device, const Queue &queue) : device_(device), queue_(queue) {}

  vkcc_device *device() override { return device_.handle(); }
  void *scratch(std::size_t bytes) override { return scratch_.emplace(device_, bytes).address(); }

private:
  void start(const Call &call, std::span<const vkcc_arg> args) override {
    const auto [x, y, z] = call.groups;
    module_of(call.library)
        .kernel(call.kernel)
        .launch(queue_, Grid(VKCC_GRID_BLOCKS, x, y, z).workgroup(call.threads), args);
  }

  const Device &device_;
  const Queue &queue_;
  std::optional<Buffer<std::byte>> scratch_;
};

template <class T>
constexpr Number number_of = std::is_same_v<T, half>       ? Number::f16
                             : std::is_same_v<T, bfloat16> ? Number::bf16
                             : std::is_same_v<T, float>    ? Number::f32
                                                           : Number::f64;

void require(bool condition, const std::string &problem) {
  if (!condition)
    throw Error(VKCC_ERROR_INVALID_ARGUMENT, "gemm: " + problem);
}

/// The part of its buffer that a matrix covers.
template <class T> BufferView<T> covered(const MatrixView<T> &matrix, const std::string &name) {
  const std::size_t lines = matrix.by_columns ? matrix.columns : matrix.rows;
  const std::size_t length = matrix.by_columns ? matrix.rows : matrix.columns;
  require(std::max({lines, length, matrix.stride}) <= INT32_MAX,
          name + " has an extent of 2^31 or more");
  require(matrix.stride >= length, "the stride of " + name + " is shorter than a row");
  const std::size_t count = lines == 0 || length == 0 ? 0 : (lines - 1) * matrix.stride + length;
  require(count <= matrix.elements.size(), name + " passes the end of its buffer");
  return matrix.elements.view(0, count);
}

template <class T, class U> bool overlap(const BufferView<T> &a, const BufferView<U> &b) {
  return a.handle() == b.handle() && std::max(a.offset(), b.offset()) <
                                         std::min(a.offset() + a.bytes(), b.offset() + b.bytes());
}

} // namespace

template <class T, class Result>
void gemm(const Device &device, const Queue &queue, const MatrixView<T> &a, const MatrixView<T> &b,
          const MatrixView<Result> &c, double alpha, double beta) {
  require(a.columns == b.rows && a.rows == c.rows && b.columns == c.columns,
          "the shapes of a, b and c do not fit each other");
  const BufferView<Result> written = covered(c, "c");
  require(!overlap(covered(a, "a"), written) && !overlap(covered(b, "b"), written),
          "c overlaps a or b");
  // The kernels write by columns. For a c by rows, they compute its transpose.
  const MatrixView<T> left = c.by_columns ? a : b.transposed();
  const MatrixView<T> right = c.by_columns ? b : a.transposed();
  using Sum = std::conditional_t<std::is_same_v<T, double>, double, float>;
  const auto narrow = [](std::size_t extent) { return static_cast<std::int32_t>(extent); };
  QueueLauncher on(device, queue);
  multiply<Sum>(on,
                {left.elements.address(), right.elements.address(), c.elements.address(), nullptr,
                 nullptr, 0, 0, 0, static_cast<Sum>(alpha), static_cast<Sum>(beta),
                 narrow(left.rows), narrow(right.columns), narrow(left.columns),
                 narrow(left.stride), narrow(right.stride), narrow(c.stride)},
                {number_of<T>, {number_of<Result>, false, !left.by_columns, !right.by_columns}});
}

#define VKCC_GEMM(T, Result)                                                                       \
  template void gemm(const Device &, const Queue &, const MatrixView<T> &, const MatrixView<T> &,  \
                     const MatrixView<Result> &, double, double)
VKCC_GEMM(float, float);
VKCC_GEMM(double, double);
VKCC_GEMM(half, half);
VKCC_GEMM(half, float);
VKCC_GEMM(bfloat16, bfloat16);
VKCC_GEMM(bfloat16, float);

} // namespace vkcc
