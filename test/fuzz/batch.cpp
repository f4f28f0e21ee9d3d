#include "batch.hpp"

#include "../support/host_grid.hpp"
#include "../support/process.hpp"
#include "shape.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <vkcc/runtime.hpp>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <sstream>

namespace fuzz {
namespace {

namespace fs = std::filesystem;

std::string kernel_name(const Program &program) { return fmt::format("p{}", program.seed); }

/// The buffers of one launch.
struct Data {
  Words in, out = Words(outputs), arenas;

  explicit Data(unsigned seed) : in(lanes * inputs_per_lane), arenas(lanes * arena_bytes / 4) {
    constexpr std::uint32_t extremes[] = {0, 1, 0x7f, 0x8000, 0x7fffffff, 0x80000000, ~0U};
    std::mt19937 engine(seed);
    for (std::uint32_t &word : in) {
      const std::size_t choice = engine() % 32;
      word = choice < std::size(extremes) ? extremes[choice] : engine();
    }
    std::ranges::generate(arenas, std::ref(engine));
  }

  /// `out`, and a hash of the arenas.
  Words results() const {
    Words words = out;
    words.push_back(0);
    for (const std::uint32_t word : arenas)
      words.back() = (words.back() ^ words.back() >> 15) * 0x2c1b3c6d + word;
    return words;
  }
};

void write_source(const fs::path &path, std::span<const Program> programs, const Mode &mode) {
  std::ofstream(path) << source_of(programs, mode);
}

/// A line for each program: its seed and its results. Those of a subgroup program depend on the
/// device, and are left out.
std::map<unsigned, std::string> run_on_host(std::span<const Program> programs, const Mode &mode,
                                            const Tools &tools, const fs::path &directory) {
  std::map<unsigned, std::string> lines;
  std::vector<Program> scalar;
  for (const Program &program : programs) {
    lines[program.seed] = std::to_string(program.seed);
    if (!program.simulate)
      scalar.push_back(program);
  }
  if (scalar.empty())
    return lines;
  const fs::path source = directory / "host.cpp", library = directory / "host.so";
  write_source(source, scalar, mode);
  std::vector<std::string> command = {tools.host_compiler, source, "-o", library, "-I",
                                      VKCC_INCLUDE};
  process::append_words(command, "-std=c++20 -shared -fPIC -w -pipe -ffp-contract=off " +
                                     tools.host_options);
  if (mode.dialect.narrow_float64)
    command.emplace_back("-DFLOAT_FOR_DOUBLE");
  process::Result result = process::run(command);
  if (result.succeeded())
    result = process::isolate([&] {
      void *handle = dlopen(fs::absolute(library).c_str(), RTLD_NOW);
      if (!handle)
        throw std::runtime_error(dlerror());
      for (const Program &program : scalar) {
        Data data(program.seed);
        alignas(slot_bytes) std::byte slots[lanes][slot_bytes] = {};
        alignas(8) std::byte racing[racing_bytes] = {};
        const auto kernel = reinterpret_cast<void (*)(void *, void *, void *, void *, void *)>(
            dlsym(handle, kernel_name(program).c_str()));
        fmt::print("{} ", program.seed);
        host::run({1, mode.invocations()}, 1, [&] {
          kernel(data.in.data(), data.out.data(), data.arenas.data(), slots, racing);
        });
        fmt::print("{}\n", fmt::join(data.results(), " "));
      }
      return 0;
    });
  if (!result.succeeded())
    throw std::runtime_error(
        fmt::format("{}the host could not run {}", result.output, source.string()));
  fs::remove(source);
  fs::remove(library);
  std::istringstream stream(result.output);
  for (std::string line; std::getline(stream, line);)
    lines[std::stoul(line)] = line;
  return lines;
}

struct Builder {
  const Mode &mode;
  const Tools &tools;
  const fs::path &directory;
  std::map<unsigned, std::string> host_lines;
  Verdicts verdicts{};

  process::Result compile(std::span<const Program> programs) const {
    const fs::path stem = directory / kernel_name(programs.front());
    const std::string source = stem.string() + ".cpp", module = stem.string() + ".spv";
    write_source(source, programs, mode);
    std::vector<std::string> command = {tools.compiler, source, "-o",
                                        module,         "-w",   "-ffp-contract=off"};
    // Calls nest four deep. The default stack could pass a GPU's limit on local memory.
    process::append_words(command, fmt::format("--verify-each --max-recursion=8 {}", mode.options));
    process::Result result = process::run(command);
    fs::remove(source);
    if (result.succeeded() && !tools.validator.empty())
      result = process::run({tools.validator, "--target-env", "vulkan1.2", module});
    if (result.succeeded()) {
      std::ofstream list(stem.string() + ".expected");
      for (const Program &program : programs)
        list << host_lines.at(program.seed) << '\n';
    }
    return result;
  }

  /// Where a module fails, tries alone the programs that the diagnostics name, or else halves it.
  void build(std::vector<Program> programs) {
    if (programs.empty())
      return;
    const process::Result result = compile(programs);
    if (result.succeeded())
      return;
    if (programs.size() == 1) {
      // Only narrowing may refuse a program, and it names its way out.
      const bool refused = mode.dialect.narrows() && result.status == 1 &&
                           result.output.find("=emulate") != std::string::npos;
      verdicts[programs[0].seed] = {refused ? Outcome::refused : Outcome::compiler_failed,
                                    result.output};
      return;
    }
    auto rest = std::partition(programs.begin(), programs.end(), [&](const Program &program) {
      return result.output.find(fmt::format("program{}:", program.seed)) != std::string::npos;
    });
    if (rest == programs.begin()) {
      rest += static_cast<std::ptrdiff_t>(programs.size() / 2);
      build({programs.begin(), rest});
    } else {
      std::for_each(programs.begin(), rest, [&](const Program &program) { build({program}); });
    }
    build({rest, programs.end()});
  }
};

Verdict run_on_device(const vkcc::Device &device, const vkcc::Module &module, const Mode &mode,
                      const Program &program, Words expected) {
  Data data(program.seed);
  if (program.simulate) {
    Data simulated = data;
    simulated.out = program.simulate(data.in, device.info().subgroup_size);
    expected = simulated.results();
  }
  try {
    const vkcc::Buffer in(device, data.in), out(device, data.out);
    const vkcc::Buffer<std::byte> arenas(device, std::as_bytes(std::span(data.arenas)));
    const vkcc::Buffer<std::byte> slots(device, lanes * slot_bytes);
    module.kernel(kernel_name(program))(
        device, vkcc::groups(1).workgroup(mode.invocations()).shared(dynamic_bytes), in, out,
        arenas, slots, vkcc::Buffer<std::byte>(device, racing_bytes));
    out.read(data.out);
    arenas.read(std::as_writable_bytes(std::span(data.arenas)));
  } catch (const vkcc::Error &error) {
    const auto reports = [&](std::string_view text) {
      return error.status() == VKCC_ERROR_KERNEL &&
             std::string_view(error.what()).find(text) != std::string_view::npos;
    };
    if (mode.dialect.narrow_int64 && reports("--int64=emulate"))
      return {Outcome::overflowed, error.what()};
    return {Outcome::run_failed, error.what()};
  }
  const Words actual = data.results();
  const auto [got, wanted] = std::ranges::mismatch(actual, expected);
  if (got == actual.end())
    return {};
  const std::size_t index = got - actual.begin();
  return {Outcome::wrong,
          fmt::format("{} is {:#x}, not {:#x}",
                      index < outputs ? fmt::format("out[{}]", index) : "the arenas' hash", *got,
                      *wanted)};
}

/// A child process runs each program's fastest version and its plainest, and prints a line for each. After a crash, another goes on.
void run_module(const fs::path &list, std::span<const Program> all, const Mode &mode,
                Verdicts &verdicts) {
  std::vector<std::pair<const Program *, Words>> waiting;
  std::ifstream file(list);
  for (std::string line; std::getline(file, line);) {
    std::istringstream stream(line);
    const Words words(std::istream_iterator<std::uint32_t>(stream), {});
    const auto program = std::ranges::find(all, words.at(0), &Program::seed);
    if (program != all.end())
      waiting.emplace_back(&*program, Words(words.begin() + 1, words.end()));
  }
  constexpr std::string_view prefix = "verdict ";
  for (auto next = waiting.begin(); next != waiting.end();) {
    const process::Result result = process::isolate([&] {
      const auto quiet = [](vkcc_message_kind, std::string_view) {};
      const vkcc::Device fastest({.handler = quiet});
      const vkcc::Device plainest({.disable = "apart,warps", .handler = quiet});
      const auto module = vkcc::Module::load({fs::path(list).replace_extension(".spv")});
      for (const auto &[program, expected] : std::span(next, waiting.end())) {
        Verdict verdict = run_on_device(fastest, module, mode, *program, expected);
        if (const Verdict plain = run_on_device(plainest, module, mode, *program, expected);
            plain.outcome > verdict.outcome)
          verdict = {plain.outcome, plain.detail + ", with VKCC_DISABLE=apart,warps"};
        fmt::print("{}{}{}\n", prefix, static_cast<int>(verdict.outcome), verdict.detail);
      }
      return 0;
    });
    std::istringstream stream(result.output);
    std::string other;
    for (std::string line; std::getline(stream, line);) {
      if (line.starts_with(prefix))
        verdicts[next++->first->seed] = {Outcome(line[prefix.size()] - '0'),
                                         line.substr(prefix.size() + 1)};
      else
        other += line + '\n';
    }
    if (!result.succeeded()) {
      const Program *culprit = next == waiting.end() ? waiting.back().first : next++->first;
      verdicts[culprit->seed] = {Outcome::run_failed, other};
    }
  }
}

} // namespace

const std::map<std::string, Mode> &modes() {
  static const std::map<std::string, Mode> all = {
      {"default", {""}},
      {"O0", {"-O0"}},
      {"short-warps", {"", {}, 8}},
      {"emulate", {"--profile=baseline"}},
      {"narrow-int64", {"--int64=narrow", {.narrow_int64 = true}}},
      {"narrow-float64", {"--float64=narrow", {.narrow_float64 = true}}},
      {"narrow-both",
       {"--float64=narrow --int64=narrow", {.narrow_int64 = true, .narrow_float64 = true}}}};
  return all;
}

Program generate(unsigned seed, const Mode &mode, const Pruned &pruned) {
  if (mode.warp_lanes != 0)
    return warp_program(seed, pruned);
  if (seed % 5 == 0 && !mode.dialect.narrows())
    return subgroup_program(seed, pruned);
  if (seed % 5 == 1 && !mode.dialect.narrows())
    return warp_program(seed, pruned);
  return scalar_program(seed, mode.dialect, pruned);
}

std::string source_of(std::span<const Program> programs, const Mode &mode) {
  std::string text = mode.dialect.narrows() ? "#define WIDTH_INDEPENDENT\n" : "";
  text += "#include \"" VKCC_FUZZ_PRELUDE "\"\n";
  for (const Program &program : programs)
    text += programs.size() == 1
                ? program.text
                : fmt::format("#line 1 \"program{}\"\n{}", program.seed, program.text);
  return text;
}

Verdicts build(std::span<const Program> programs, const Mode &mode, const Tools &tools,
               const fs::path &directory) {
  fs::create_directories(directory);
  Builder builder{mode, tools, directory, run_on_host(programs, mode, tools, directory)};
  builder.build({programs.begin(), programs.end()});
  return builder.verdicts;
}

Verdicts run(std::span<const Program> programs, const Mode &mode, const fs::path &directory) {
  Verdicts verdicts;
  for (const fs::path &path : fs::directory_iterator(directory))
    if (path.extension() == ".expected")
      run_module(path, programs, mode, verdicts);
  return verdicts;
}

} // namespace fuzz
