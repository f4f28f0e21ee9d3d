// The differential fuzzer. docs/testing.md says how to use it.
#include "batch.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <fstream>
#include <sstream>

namespace fuzz {
namespace {

namespace fs = std::filesystem;

struct Settings {
  std::string mode = "default";
  unsigned first = 1, count = 100, batch = 50;
  Tools tools{VKCC_COMPILER, VKCC_HOST_COMPILER, "", ""};
  fs::path directory = "fuzz-work";
  unsigned reductions = 3;
  bool build_only = false, run_only = false;
  fs::path replay;
};

class Campaign {
public:
  explicit Campaign(const Settings &settings)
      : settings_(settings), mode_(modes().at(settings.mode)) {}

  int run_all() {
    const unsigned end = settings_.first + settings_.count;
    for (unsigned first = settings_.first; first < end; first += settings_.batch) {
      std::vector<Program> programs;
      for (unsigned seed = first; seed < std::min(first + settings_.batch, end); ++seed)
        programs.push_back(generate(seed, mode_));
      for (const auto &[seed, verdict] : judge(programs)) {
        ++counts_[verdict.outcome];
        if (verdict.is_failure())
          report(seed, verdict);
      }
      std::fflush(stdout);
    }
    fmt::print("{}, seeds {} to {}:", settings_.mode, settings_.first, end - 1);
    for (const auto &[outcome, count] : counts_)
      fmt::print(" {} {};", count, name_of(outcome));
    fmt::print(" {} failures\n", failures_);
    // A program that is refused or stopped tests little, so most must run to the end.
    return failures_ == 0 &&
                   (settings_.build_only || counts_[Outcome::passed] * 2 > settings_.count)
               ? 0
               : 1;
  }

  /// Runs a failure's file, which may have been edited.
  int replay() const {
    const std::string name = settings_.replay.stem();
    std::stringstream text;
    text << std::ifstream(settings_.replay).rdbuf();
    const Program program{static_cast<unsigned>(std::stoul(name.substr(name.rfind('-') + 1))),
                          text.str()};
    const Verdict verdict = judge({&program, 1}).at(program.seed);
    fmt::print("{} {}\n", name_of(verdict.outcome), verdict.detail);
    return verdict.is_failure() ? 1 : 0;
  }

private:
  static const char *name_of(Outcome outcome) { return outcome_names[static_cast<int>(outcome)]; }

  Verdicts judge(std::span<const Program> programs) const {
    const fs::path directory =
        settings_.directory / fmt::format("{}-{}", settings_.mode, programs[0].seed);
    if (settings_.run_only) {
      Verdicts verdicts = run(programs, mode_, directory);
      for (const Program &program : programs)
        verdicts.try_emplace(
            program.seed,
            Verdict{mode_.dialect.narrows() ? Outcome::refused : Outcome::compiler_failed,
                    "it is in no module"});
      return verdicts;
    }
    fs::remove_all(directory);
    Verdicts verdicts = build(programs, mode_, settings_.tools, directory);
    if (!settings_.build_only) {
      verdicts.merge(run(programs, mode_, directory));
      fs::remove_all(directory);
    }
    return verdicts;
  }

  /// Prunes, outermost first, every part without which the program still fails in the same way.
  Program reduce(Program program, Verdict &verdict) const {
    Pruned pruned;
    for (unsigned part = 0; part < program.parts; ++part) {
      pruned.insert(part);
      const Program smaller = generate(program.seed, mode_, pruned);
      if (smaller.text.size() < program.text.size()) {
        const Verdict now = judge({&smaller, 1}).at(program.seed);
        if (now.outcome == verdict.outcome) {
          program = smaller;
          verdict = now;
          continue;
        }
      }
      pruned.erase(part);
    }
    return program;
  }

  void report(unsigned seed, Verdict verdict) {
    Program program = generate(seed, mode_);
    if (failures_++ < settings_.reductions && !settings_.run_only && !settings_.build_only)
      program = reduce(program, verdict);
    const fs::path path = settings_.directory / fmt::format("{}-{}.cpp", settings_.mode, seed);
    std::ofstream(path) << "// vkcc -ffp-contract=off --max-recursion=8 " << mode_.options << '\n'
                        << source_of({&program, 1}, mode_);
    fmt::print("{} {}: {}\n", path.string(), name_of(verdict.outcome),
               verdict.detail.substr(0, 600));
  }

  const Settings &settings_;
  const Mode &mode_;
  std::map<Outcome, unsigned> counts_;
  unsigned failures_ = 0;
};

} // namespace
} // namespace fuzz

int main(int argc, char **argv) try {
  fuzz::Settings settings;
  CLI::App app("Compares random programs on a Vulkan device with the host.");
  app.option_defaults()->always_capture_default();
  app.add_option("--mode", settings.mode, "How to compile")->check(CLI::IsMember(fuzz::modes()));
  app.add_option("--first", settings.first, "The first seed");
  app.add_option("--count", settings.count, "The number of programs");
  app.add_option("--batch", settings.batch, "Programs to a module")->check(CLI::PositiveNumber);
  app.add_option("--directory", settings.directory, "For modules, and for programs that fail");
  app.add_option("--reduce", settings.reductions, "How many failures to reduce");
  app.add_option("--compiler", settings.tools.compiler, "The vkcc to test");
  app.add_option("--host-compiler", settings.tools.host_compiler, "The reference");
  app.add_option("--host-options", settings.tools.host_options, "More options for the reference");
  app.add_option("--validator", settings.tools.validator, "Check the modules with this spirv-val");
  auto *build = app.add_flag("--build-only", settings.build_only, "Leave modules in the directory");
  auto *run = app.add_flag("--run-only", settings.run_only, "Run what --build-only left");
  run->excludes(build);
  app.add_option("--replay", settings.replay,
                 "Run the file of a failure with no subgroup operation")
      ->check(CLI::ExistingFile)
      ->excludes(build, run);
  CLI11_PARSE(app, argc, argv);
  fuzz::Campaign campaign(settings);
  return settings.replay.empty() ? campaign.run_all() : campaign.replay();
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-fuzz: {}\n", error.what());
  return 1;
}
