// One launch of a kernel, with its inputs and the results that it must give.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <limits>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace bench {

using Bytes = std::vector<std::byte>;

struct Extent {
  int x = 1, y = 1, z = 1;
};

/// What a reference gives for an element that has no one right value.
constexpr double any_value = std::numeric_limits<double>::quiet_NaN();

/// The host's copy of a device buffer, as it is before the launch.
template <class T> struct Array : std::span<T> {
  int buffer; ///< index in `Problem::buffers`
};

struct Argument {
  int buffer = -1; ///< index in `Problem::buffers`, or -1 to pass `value`
  Bytes value;
};

struct Expectation {
  int buffer;
  double (*element)(const Bytes &, std::size_t index);
  double tolerance;
  std::vector<std::pair<std::size_t, double>> values; ///< by index
};

class Problem {
public:
  explicit Problem(bool small) : small_(small) {}

  /// A size that fills a GPU, or one that a CPU driver finishes at once.
  int size(int full, int small) const { return small_ ? small : full; }

  template <class T> Array<T> zeros(int count) { return filled<T>(count, std::byte{0}); }
  /// Starts with all bits set, which for floating-point types is a NaN.
  template <class T> Array<T> output(int count) { return filled<T>(count, std::byte{0xff}); }
  /// Uniform between `low` and `high`; integers are rounded towards zero.
  template <class T> Array<T> random(int count, double low, double high) {
    const Array<T> array = zeros<T>(count);
    for (T &element : array)
      element = static_cast<T>(low + (high - low) * next_random());
    return array;
  }

  template <class... Args> void launch(Extent grid, Extent block, const Args &...args) {
    groups = grid;
    workgroup = block;
    arguments = {argument(args)...};
  }

  template <class T> static Argument argument(const Array<T> &array) { return {array.buffer, {}}; }
  template <class T> static Argument argument(const T &value) {
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {-1, {bytes.begin(), bytes.end()}};
  }

  /// After one launch, `array[i]` must be within `tolerance · max(1, |reference(i)|)` of
  /// `reference(i)`. That is checked for about `samples` elements.
  template <class T>
  void expect(Array<T> array, const std::function<double(int)> &reference, double tolerance = 0,
              std::size_t samples = 100'000) {
    const auto element = [](const Bytes &bytes, std::size_t index) {
      T value;
      std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
      return static_cast<double>(value);
    };
    expectations.push_back({array.buffer, element, tolerance, {}});
    // An odd step visits every column of a matrix.
    const std::size_t step = array.size() / std::min(samples, array.size()) | 1;
    for (std::size_t i = 0; i < array.size(); i += step)
      if (const double wanted = reference(static_cast<int>(i)); !std::isnan(wanted))
        expectations.back().values.emplace_back(i, wanted);
  }

  /// Says that the kernel reads or writes each buffer once.
  void moves_everything() {
    for (const Bytes &bytes : buffers)
      moved_bytes += static_cast<double>(bytes.size());
  }

  std::deque<Bytes> buffers;
  Extent groups;
  Extent workgroup;
  unsigned shared_bytes = 0;
  /// The buffers that stand for variables of the module, and their names.
  std::map<int, std::string> variables;
  double moved_bytes = 0;
  std::vector<Argument> arguments;
  std::vector<Expectation> expectations;

private:
  template <class T> Array<T> filled(int count, std::byte value) {
    Bytes &bytes = buffers.emplace_back(count * sizeof(T), value);
    return {{reinterpret_cast<T *>(bytes.data()), static_cast<std::size_t>(count)},
            static_cast<int>(buffers.size() - 1)};
  }

  double next_random() {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return static_cast<double>(random_ >> 11) * 0x1p-53;
  }

  bool small_;
  std::uint64_t random_ = 1;
};

} // namespace bench
