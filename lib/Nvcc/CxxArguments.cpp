// The command line of vkcc-c++. What it does not know is for the host's compiler.
#include "Nvcc/Arguments.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;

namespace vkcc::nvcc {
namespace {

/// Their value is the next word, unless it is attached. A longer name comes before its prefix.
constexpr StringLiteral WithValue[] = {"-ccbin",   "-isystem", "-iquote", "-idirafter", "-include",
                                       "-imacros", "-Xlinker", "-MF",     "-MT",        "-MQ",
                                       "-I",       "-D",       "-U",      "-L",         "-l",
                                       "-o",       "-x",       "-u",      "-z"};

Error applyValue(Job &J, std::optional<Language> &Forced, StringRef Name,
                 const std::string &Value) {
  if (Name == "-x" && !is_contained({"c", "c++", "none"}, Value))
    return createStringError("-x takes c, c++ or none, and not '" + Value + "'");
  if (Name == "-x")
    Forced =
        Value == "none" ? std::nullopt : std::optional(Value == "c" ? Language::C : Language::Cxx);
  else if (Name == "-o" || Name == "-MF" || Name == "-ccbin")
    (Name == "-o" ? J.Output : Name == "-MF" ? J.DependencyFile : J.HostCompiler) = Value;
  else if (Name == "-l" || Name == "-L" || Name == "-Xlinker")
    (Name == "-l" ? J.Libraries : Name == "-L" ? J.LibraryDirectories : J.Linker).push_back(Value);
  else
    append_range(Name.starts_with("-M")         ? J.DependencyOptions
                 : Name == "-u" || Name == "-z" ? J.Linker
                                                : J.Preprocessor,
                 std::array{Name.str(), Value});
  return Error::success();
}

void applyFlag(Job &J, StringRef Flag) {
  const Goal Last = StringSwitch<Goal>(Flag)
                        .Case("--help", Goal::Help)
                        .Case("--version", Goal::Version)
                        .Case("-E", Goal::Preprocess)
                        .Cases({"-M", "-MM"}, Goal::Dependencies)
                        .Case("-c", Goal::Objects)
                        .Default(Goal::Program);
  J.Wanted = std::min(J.Wanted, Last);
  if (is_contained({"-M", "-MM", "-MD", "-MMD"}, Flag))
    J.DependencyFlag = Flag.starts_with("-MM") ? "-MMD" : "-MD";
  else if (Flag == "-MP")
    J.DependencyOptions.push_back(Flag.str());
  else if (Flag.consume_front("--vkcc-"))
    J.Device.push_back(((Flag.take_front() < "a" ? "-" : "--") + Flag).str());
  else if (Flag.starts_with("--check=") || Flag == "--resource-usage")
    J.Device.push_back(Flag.str());
  else if (Flag.starts_with("-std=") && Flag.contains("++"))
    J.Standard = Flag.drop_front(Flag.find("++") - 1);
  else if (Flag == "-v")
    J.Verbose = true;
  else if (Last == Goal::Program)
    J.Host.push_back(Flag.str());
  if (Flag == "-ffast-math")
    J.Device.push_back(Flag.str());
}

} // namespace

Expected<Job> parseCxxArguments(ArrayRef<const char *> Arguments) {
  BumpPtrAllocator Memory;
  SmallVector<const char *> Expanded(Arguments.drop_front());
  if (Error Failure =
          cl::ExpansionContext(Memory, cl::TokenizeGNUCommandLine).expandResponseFiles(Expanded))
    return Failure;
  Job J;
  J.Standard = "c++20";
  std::optional<Language> Forced;
  for (ArrayRef Rest(Expanded); !Rest.empty();) {
    const StringRef Word = Rest.consume_front();
    const auto *Name = find_if(WithValue, [&](StringRef Each) { return Word.starts_with(Each); });
    if (!Word.starts_with("-")) {
      const Language Named = languageOf(Word);
      const Language Is = Named == Language::Binary ? Named : Forced.value_or(Named);
      J.Inputs.push_back({Word.str(), Is == Language::Cxx ? Language::SingleSource : Is});
    } else if (Name == std::end(WithValue)) {
      applyFlag(J, Word);
    } else if (Word == *Name && Rest.empty()) {
      return createStringError("option '" + Word + "' needs a value");
    } else if (Error Failure = applyValue(J, Forced, *Name,
                                          Word == *Name ? Rest.consume_front()
                                                        : Word.drop_front(Name->size()).str())) {
      return Failure;
    }
  }
  J.Standard.front() = 'c';
  return J;
}

} // namespace vkcc::nvcc
