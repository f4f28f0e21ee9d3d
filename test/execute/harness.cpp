// Runs a launch on the device and on the host, and compares what they leave.
#include "harness.hpp"

#include "execute.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <random>
#include <set>
#include <sstream>

namespace execute {
namespace {

using Bytes = std::vector<std::byte>;

/// Follow each buffer, and catch a store past its end.
constexpr unsigned guard_bytes = 16;

struct Buffer {
  Bytes host;
  vkcc::Buffer<std::byte> device;
  bool holds_pointers = false;
};

struct ResultPlace {
  const std::byte *address;
  unsigned size, line;
  bool floating;
  unsigned ulps, invocation;
};

struct Test {
  Target &target;
  const vkcc::Module &module;
  std::mt19937 random{}; // NOLINT(bugprone-random-generator-seed): tests are repeatable.
  std::deque<Buffer> buffers{};
  std::vector<ResultPlace> results{};
} *test;

template <class T> T load(const void *address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

u64 host_start(const Buffer &buffer) { return reinterpret_cast<u64>(buffer.host.data()); }
u64 device_start(const Buffer &buffer) { return reinterpret_cast<u64>(buffer.device.address()); }
using Start = u64 (*)(const Buffer &);

const Buffer *buffer_at(u64 address, Start start) {
  for (const Buffer &buffer : test->buffers)
    if (address - start(buffer) < buffer.host.size())
      return &buffer;
  return nullptr;
}

/// Moves every pointer into a buffer from one side to the other, and says whether there was any.
bool translate_pointers(Bytes &bytes, Start from, Start to) {
  bool any = false;
  for (std::size_t at = 0; at + sizeof(u64) <= bytes.size(); at += sizeof(u64)) {
    u64 address = load<u64>(&bytes[at]);
    if (const Buffer *buffer = buffer_at(address, from)) {
      address += to(*buffer) - from(*buffer);
      std::memcpy(&bytes[at], &address, sizeof address);
      any = true;
    }
  }
  return any;
}

void run_on_device(const Launch &launch, std::span<const Argument> arguments) {
  for (Buffer &buffer : test->buffers) {
    Bytes bytes = buffer.host;
    buffer.holds_pointers = translate_pointers(bytes, host_start, device_start);
    buffer.device.write(bytes);
  }
  std::deque<Bytes> values;
  std::vector<vkcc_arg> args;
  for (const Argument &argument : arguments) {
    if (argument.pointer) {
      const u64 address = load<u64>(argument.data);
      const Buffer *buffer = buffer_at(address, host_start);
      args.push_back(buffer ? vkcc::Arg(buffer->device.view(address - host_start(*buffer))).get()
                            : vkcc::Arg(nullptr).get());
    } else {
      const auto *first = static_cast<const std::byte *>(argument.data);
      Bytes &value = values.emplace_back(first, first + argument.size);
      translate_pointers(value, host_start, device_start);
      args.push_back(vkcc::Arg::bytes(value.data(), value.size()).get());
    }
  }
  const auto &[groups, workgroup, shared_bytes] = launch.grid;
  vkcc::Grid grid = vkcc::groups(groups.x, groups.y, groups.z);
  grid.workgroup(workgroup.x, workgroup.y, workgroup.z).shared(shared_bytes);
  test->target.printed.clear();
  test->module.kernel(launch.kernel).launch(test->target.device, grid, args);
  test->target.device.wait();
}

/// Returns what the kernel printed.
std::string run_on_host(const host::Grid &grid, host::Invocation invocation) {
  char *text = nullptr;
  std::size_t size = 0;
  FILE *original = std::exchange(stdout, open_memstream(&text, &size));
  test->results.clear();
  host::run(grid, test->target.device.info().subgroup_size, invocation);
  std::fclose(std::exchange(stdout, original));
  std::string printed(text, size);
  std::free(text);
  return printed;
}

template <class Real, class Integer> bool near(const void *a, const void *b, unsigned ulps) {
  if (std::isnan(load<Real>(a)) || std::isnan(load<Real>(b)))
    return std::isnan(load<Real>(a)) && std::isnan(load<Real>(b));
  const Integer x = load<Integer>(a), y = load<Integer>(b);
  return std::max(x, y) - std::min(x, y) <= ulps;
}

bool agree(const ResultPlace &result, const std::byte *device) {
  if (!result.floating)
    return std::memcmp(result.address, device, result.size) == 0;
  return result.size == 4 ? near<float, u32>(result.address, device, result.ulps)
                          : near<double, u64>(result.address, device, result.ulps);
}

std::string show(const std::byte *value, unsigned size, bool floating) {
  std::string text = "0x";
  for (unsigned i = size; i-- > 0;)
    text += fmt::format("{:02x}", static_cast<unsigned>(value[i]));
  if (floating)
    text += fmt::format(" ({})", size == 4 ? load<float>(value) : load<double>(value));
  return text;
}

/// Adds a line to `differences` for each result or other word that the device got wrong.
void compare(const Buffer &buffer, std::size_t index, std::vector<std::string> &differences) {
  Bytes device = buffer.device.read();
  if (buffer.holds_pointers)
    translate_pointers(device, device_start, host_start);
  const ResultPlace *previous = nullptr;
  unsigned ordinal = 0;
  for (const ResultPlace &result : test->results) {
    const u64 offset = reinterpret_cast<u64>(result.address) - host_start(buffer);
    if (offset >= device.size())
      continue;
    const bool same_line =
        previous && previous->line == result.line && previous->invocation == result.invocation;
    ordinal = same_line ? ordinal + 1 : 1;
    previous = &result;
    if (!agree(result, &device[offset]))
      differences.push_back(fmt::format("line {}, value {}, invocation {}: device {}, host {}",
                                        result.line, ordinal, result.invocation,
                                        show(&device[offset], result.size, result.floating),
                                        show(result.address, result.size, result.floating)));
    std::memcpy(&device[offset], result.address, result.size);
  }
  for (std::size_t at = 0; at < device.size(); at += 4)
    if (load<u32>(&device[at]) != load<u32>(&buffer.host[at]))
      differences.push_back(fmt::format("buffer {}, byte {}: device {}, host {}", index, at,
                                        show(&device[at], 4, false),
                                        show(&buffer.host[at], 4, false)));
}

std::multiset<std::string> lines_of(const std::string &text) {
  std::multiset<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    lines.insert(line);
  return lines;
}

void run_and_compare(const Launch &launch, std::span<const Argument> arguments,
                     host::Invocation invocation) {
  run_on_device(launch, arguments);
  const std::string printed = run_on_host(launch.grid, invocation);
  std::vector<std::string> differences;
  if (lines_of(printed) != lines_of(test->target.printed))
    differences.push_back(
        fmt::format("the device printed\n{}and the host\n{}", test->target.printed, printed));
  for (std::size_t i = 0; i < test->buffers.size(); ++i)
    compare(test->buffers[i], i, differences);
  if (const std::size_t count = differences.size()) {
    differences.resize(std::min<std::size_t>(count, 5));
    throw std::runtime_error(
        fmt::format("{} differences\n    {}", count, fmt::join(differences, "\n    ")));
  }
}

} // namespace

void *allocate(unsigned bytes, Fill fill) {
  Bytes host((bytes + 3) / 4 * 4 + guard_bytes, std::byte{0xa5});
  std::fill_n(host.begin(), bytes, std::byte{0});
  for (unsigned at = 0; fill == Fill::random && at < bytes; at += 4) {
    constexpr u32 extremes[] = {0, 1, 0x80, 0xffff, 0x7fffffff, 0x80000000, ~1U, ~0U};
    const u32 choice = test->random() % 32;
    const u32 word = choice < std::size(extremes) ? extremes[choice] : test->random();
    std::memcpy(&host[at], &word, sizeof word);
  }
  vkcc::Buffer<std::byte> device(test->target.device, host.size());
  test->buffers.push_back({std::move(host), std::move(device)});
  return test->buffers.back().host.data();
}

void describe_result(const void *address, unsigned size, unsigned line, bool floating,
                     unsigned ulps) {
  test->results.push_back(
      {static_cast<const std::byte *>(address), size, line, floating, ulps, vkcc::global_id(0)});
}

void Launch::run(const Argument *arguments, unsigned count, host::Invocation invocation) const {
  try {
    run_and_compare(*this, {arguments, count}, invocation);
  } catch (const std::runtime_error &error) {
    if (!failure)
      throw;
    if (std::strstr(error.what(), failure))
      return;
    throw std::runtime_error(fmt::format("expected '{}' in: {}", failure, error.what()));
  }
  if (failure)
    throw std::runtime_error(fmt::format("expected a failure with '{}'", failure));
}

void run_test(Target &target, const vkcc::Module &module, void (*body)()) {
  Test current{target, module};
  test = &current;
  body();
  test = nullptr;
}

} // namespace execute
