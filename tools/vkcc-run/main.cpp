// vkcc-run: launches one kernel from the command line. docs/vkcc-run.md is the manual.
#include "argument.hpp"
#include "report.hpp"
#include "timing.hpp"
#include "variables.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <csignal>
#include <filesystem>

namespace vkcc::run {
namespace {

constexpr const char *argument_help = R"(After --, one ARG for each of the kernel's parameters:
  2.5  -7  0xff  true   a scalar
  {1,2.5}               a struct
  [1,2,3]               a buffer; printed after the run unless it is const
  in:FILE  inout:FILE   a buffer or a struct from a .npy or raw file; inout is written back
  raw:FILE              the bytes of any file, as they are
  out:COUNT[:FILE]      COUNT zeroed elements, printed or written
  null                  a null pointer
  local:EXTENT,...      the extents of a local_accessor)";

struct Options {
  bool list_devices = false;
  bool self_test = false;
  std::vector<std::string> files;
  std::string kernel;
  std::string threads;
  std::string groups;
  std::string workgroup;
  std::string shared = "0";
  std::string device;
  std::vector<std::string> disable;
  std::vector<std::string> set, get, constants;
  bool cooperative = false;
  bool time = false;
  unsigned repeat = 10;
  bool statistics = false;
  bool verbose = false;
  std::vector<std::string> arguments;
};

void declare(CLI::App &app, Options &options) {
  app.footer(argument_help);
  app.set_version_flag("--version", "vkcc-run " VKCC_VERSION);
  auto *files = app.add_option("FILE.spv", options.files, "A module, or several variants of one");
  auto *devices =
      app.add_flag("--devices", options.list_devices, "List the devices, with features and probes")
          ->excludes(files);
  app.add_flag("--self-test", options.self_test, "Test a device for a minute, and print a report")
      ->excludes(files, devices);
  const auto add = [&](const char *name, auto &value, const char *type, const char *help) {
    return app.add_option(name, value, help)->type_name(type)->allow_extra_args(false);
  };
  add("-k,--kernel", options.kernel, "NAME", "The kernel, if there are several");
  auto *threads = add("--threads", options.threads, "X[,Y[,Z]]", "Invocations, rounded up");
  add("--groups", options.groups, "X[,Y[,Z]]", "Workgroups")->excludes(threads);
  app.add_flag("--cooperative", options.cooperative, "Run all workgroups at once, or fail")
      ->excludes(threads);
  add("--workgroup", options.workgroup, "X[,Y[,Z]]", "The size of a workgroup");
  add("--shared", options.shared, "BYTES", "Shared memory sized at launch");
  add("--set", options.set, "NAME=VALUES|NAME=in:FILE", "Set a variable before the launch");
  add("--get", options.get, "NAME[=FILE]", "Print or write a variable after the launch");
  add("--constant", options.constants, "NAME=NUMBER", "Set a specialization constant");
  add("--device", options.device, "INDEX|NAME", "The device; by default the best");
  add("--disable", options.disable, "FEATURE,...", "Run as if the device lacked these");
  auto *time = app.add_flag("--time", options.time, "Print the kernel's time on the device");
  add("--repeat", options.repeat, "COUNT", "How many launches --time measures; by default 10")
      ->needs(time)
      ->check(CLI::PositiveNumber);
  app.add_flag("--stats", options.statistics, "Print the driver's registers, spills and the like");
  app.add_flag("-v,--verbose", options.verbose, "Say which variant runs, and where");
}

template <class T> bool parse_all(std::string_view text, T &value) {
  const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
  return read.ec == std::errc() && read.ptr == text.data() + text.size();
}

template <class T> std::array<T, 3> parse_size(const char *option, const std::string &text) {
  std::array<T, 3> size{1, 1, 1};
  std::string_view rest = text;
  for (T &extent : size) {
    const std::size_t comma = rest.find(',');
    if (!parse_all(rest.substr(0, comma), extent))
      break;
    if (comma == rest.npos)
      return size;
    rest.remove_prefix(comma + 1);
  }
  fail("{} takes X[,Y[,Z]], not '{}'", option, text);
}

/// Leaves only the name in `text`, which the grid then refers to.
void add_constant(Grid &grid, std::string &text) {
  const std::string value = text.substr(text.find('=') + 1);
  text.resize(std::min(text.find('='), text.size()));
  const auto attempt = [&](auto number) {
    const bool parsed = parse_all(value, number);
    if (parsed)
      grid.constant(text.c_str(), number);
    return parsed;
  };
  if (value == "true" || value == "false")
    grid.constant(text.c_str(), value == "true");
  else if (!attempt(std::int64_t{}) && !attempt(std::uint64_t{}) && !attempt(0.0))
    fail("--constant takes NAME=NUMBER, and '{}' is no number", value);
}

Grid make_grid(Options &options) {
  if (options.threads.empty() && options.groups.empty())
    fail("give the size of the grid with --threads or --groups");
  const bool by_threads = options.groups.empty();
  const auto [x, y, z] = by_threads ? parse_size<std::uint64_t>("--threads", options.threads)
                                    : parse_size<std::uint64_t>("--groups", options.groups);
  Grid grid = (by_threads ? threads : options.cooperative ? cooperative : groups)(x, y, z);
  if (!options.workgroup.empty()) {
    const auto size = parse_size<std::uint32_t>("--workgroup", options.workgroup);
    if (std::ranges::count(size, 0U) != 0)
      fail("--workgroup {} has a zero", options.workgroup);
    grid.workgroup(size[0], size[1], size[2]);
  }
  std::uint32_t shared = 0;
  if (!parse_all(options.shared, shared))
    fail("--shared takes a number of bytes, not '{}'", options.shared);
  grid.shared(shared);
  for (std::string &constant : options.constants)
    add_constant(grid, constant);
  return grid;
}

DeviceOptions device_options(const Options &options, const std::string &which) {
  return {.device = which,
          .disable = fmt::format("{}", fmt::join(options.disable, ",")),
          .time_kernels = options.time};
}

Device open_device(const Options &options, const std::string &which) {
  return Device(device_options(options, which));
}

void list_devices(const Options &options) {
  const std::uint32_t count = options.device.empty() ? Device::count() : 0;
  if (count == 0) // Opening a device says why there is none.
    describe(open_device(options, options.device));
  for (std::uint32_t index = 0; index < count; ++index)
    describe(open_device(options, std::to_string(index)));
}

std::vector<Argument> make_arguments(const Device &device, const vkcc_kernel_info &kernel,
                                     const std::vector<std::string> &texts, Files &files) {
  const std::span parameters(kernel.parameters, kernel.parameter_count);
  if (texts.size() != parameters.size()) {
    std::vector<std::string> signature;
    for (const vkcc_field &parameter : parameters)
      signature.push_back(
          fmt::format("{} {}", vkcc_type_get_info(parameter.type)->name, parameter.name));
    fail("kernel '{}' takes {} arguments ({}), but was given {}", kernel.name, parameters.size(),
         fmt::join(signature, ", "), texts.size());
  }
  std::vector<Argument> arguments;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    try {
      arguments.emplace_back(device, parameters[i], texts[i], files);
    } catch (const std::runtime_error &error) {
      fail("kernel '{}': argument '{}': {}", kernel.name, parameters[i].name, error.what());
    }
  }
  return arguments;
}

/// Without the `--`, the kernel's arguments arrive as the names of further modules.
void check_files(const Options &options) {
  if (options.files.empty())
    fail("name a .spv file, or use --devices; --help says more");
  for (const std::string &file : std::span(options.files).subspan(1))
    if (std::error_code ignored; options.arguments.empty() && !file.ends_with(".spv") &&
                                 !std::filesystem::exists(file, ignored))
      fail("there is no file '{}'; the kernel's arguments go after --", file);
}

void flush_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout))
    fail("cannot write to standard output");
}

void launch(Options &options) {
  check_files(options);
  const Module module = Module::load(options.files);
  const Kernel kernel = module.kernel(options.kernel);
  const Grid grid = make_grid(options);
  if (options.statistics)
    setenv("VKCC_STATISTICS", "1", 1);
  bool rehearsing = false;
  DeviceOptions wanted = device_options(options, options.device);
  if (options.time)
    wanted.handler = [&](vkcc_message_kind kind, std::string_view message) {
      if (kind == VKCC_MESSAGE_PRINT && !rehearsing)
        fmt::print("{}", message);
      else if (kind == VKCC_MESSAGE_WARNING)
        fmt::print(stderr, "vkcc: warning: {}\n", message);
    };
  const Device device(wanted);
  const vkcc_kernel_info &info = kernel.info(device);
  if (options.verbose)
    fmt::print(stderr, "vkcc-run: kernel '{}' runs on {} from {}: {}\n", info.name,
               device.info().name, options.files[info.variant], info.mode);
  if (options.time && !device.info().timestamps)
    fail("{} has no timestamps for --time", device.info().name);

  Files files;
  const std::vector<Argument> arguments = make_arguments(device, info, options.arguments, files);
  std::vector<vkcc_arg> values(arguments.size());
  std::ranges::transform(arguments, values.begin(), &Argument::get);
  for (const std::string &text : options.set)
    set_variable(device, module, text, files);
  for (const std::string &text : options.get)
    plan_variable(device, module, text, files);
  files.finish_reading();
  const auto run = [&](bool last) {
    rehearsing = !last;
    kernel.launch(device, grid, values);
    device.wait();
  };
  std::string time;
  if (options.time)
    time = time_launches(device, module, arguments, options.repeat, run);
  else
    run(true);
  for (const Argument &argument : arguments)
    argument.print();
  for (const std::string &text : options.get)
    print_variable(device, module, text);
  fmt::print("{}", time);
  // The files come last, so that a run that fails in any way leaves them alone.
  flush_output();
  files.write();
}

} // namespace
} // namespace vkcc::run

int main(int argc, char **argv) {
  using namespace vkcc::run;
  CLI::App app("Launches a kernel that vkcc compiled.", "vkcc-run");
  std::signal(SIGXFSZ, SIG_IGN); // A file that is too large is an error like a full disk.
  try {
    Options options;
    declare(app, options);
    char **separator = std::find(argv, argv + argc, std::string_view("--"));
    options.arguments.assign(std::min(separator + 1, argv + argc), argv + argc);
    app.parse(static_cast<int>(separator - argv), argv);
    if (options.self_test)
      self_test(device_options(options, options.device));
    if (options.list_devices)
      list_devices(options);
    else
      launch(options);
    flush_output();
    return 0;
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const std::exception &error) {
    std::string message = error.what();
    std::ranges::replace_if(message, [](unsigned char letter) { return letter < ' '; }, '?');
    std::fprintf(stderr, "vkcc-run: error: %s\n", message.c_str());
    return 1;
  }
}
