#include "Nvcc/Arguments.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/StringSaver.h"

#include <stdexcept>

namespace vkcc::nvcc {
namespace {

constexpr unsigned MaxFileDepth = 32;
/// What `native` and `all` stand for.
constexpr unsigned CommonArchitecture = 90;

enum Arity : uint8_t { Flag, One, List };

struct Spelling {
  StringLiteral Long, Short;
  Arity Takes;
};
constexpr Spelling Spellings[] = {
#define OPTION(Long, Short, Takes, ...) {Long, Short, Takes},
#include "Nvcc/Options.def"
};

[[noreturn]] void refuse(const Twine &Why) { throw std::invalid_argument(Why.str()); }

/// Splits at the commas that are not escaped, in quotes or in brackets. A path stays whole.
Words splitList(StringRef Text) {
  if (sys::fs::exists(Text))
    return {Text.str()};
  Words Items(1);
  int Depth = 0;
  bool Quoted = false;
  while (!Text.empty()) {
    if (Text.consume_front("\\,")) {
      Items.back() += ',';
      continue;
    }
    const char Next = Text.front();
    Text = Text.drop_front();
    Quoted ^= Next == '"';
    Depth += Quoted ? 0 : (Next == '(') - (Next == ')');
    if (Next == ',' && !Quoted && Depth == 0)
      Items.emplace_back();
    else
      Items.back() += Next;
  }
  std::erase(Items, "");
  return Items;
}

Words splitWords(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  SmallVector<const char *> Found;
  cl::TokenizeGNUCommandLine(Text, Strings, Found);
  return {Found.begin(), Found.end()};
}

/// vkcc's own runtime is linked in place of these.
bool isOfRuntime(StringRef Library) {
  return is_contained({"cudart", "cudart_static", "cudadevrt", "cuda", "nvToolsExt"}, Library);
}

class Parser {
public:
  void read(ArrayRef<std::string> Arguments) {
    while (!Arguments.empty()) {
      Current = Arguments.consume_front();
      StringRef Own = Current;
      if (Own.consume_front("--vkcc-") && !Own.empty())
        J.Device.push_back(
            ((isUpper(Own.front()) || Own.starts_with("ftime") ? "-" : "--") + Own).str());
      else if (Own.starts_with("@"))
        readFile(Own.drop_front());
      else if (Own.starts_with("-"))
        readOption(Arguments);
      else if (!Own.empty())
        Paths.push_back(Current);
    }
  }

  Job finish() {
    if (!Unknown.empty() && !ForwardsUnknown)
      refuse("unknown option '" + Unknown.front() +
             "'; if it is the host compiler's, pass it with -Xcompiler");
    append_range(J.Host, Unknown);
    J.Architecture = Highest.value_or(J.Architecture);
    J.KeepDirectory = !Keeps ? "" : J.KeepDirectory.empty() ? "." : J.KeepDirectory;
    if (PerThread)
      add(J.Preprocessor, {"-D", "CUDA_API_PER_THREAD_DEFAULT_STREAM"});
    if (J.Relocatable)
      add(J.Preprocessor, {"-D", "__CUDACC_RDC__"});
    // vkcc has one switch for division, square roots and the other functions.
    if (Precise && is_contained(J.Device, "-use_fast_math"))
      replace(J.Device, std::string("-use_fast_math"), std::string("-ftz=true"));
    for (const std::string &Path : Paths)
      addInput(Path);
    if (J.Cudart == Runtime::None &&
        any_of(J.Libraries, [](StringRef Name) { return Name.starts_with("cudart"); }))
      J.Cudart = is_contained(J.Libraries, "cudart") ? Runtime::Shared : Runtime::Static;
    erase_if(J.Libraries, isOfRuntime);
    return std::move(J);
  }

private:
  void readOption(ArrayRef<std::string> &Rest) {
    const bool IsLong = StringRef(Current).starts_with("--");
    const StringRef Whole = StringRef(Current).drop_front(IsLong ? 2 : 1);
    const StringRef Name = Whole.split('=').first;
    const Spelling *Found = find_if(
        Spellings, [&](const Spelling &Each) { return Name == (IsLong ? Each.Long : Each.Short); });
    std::optional<StringRef> Value =
        Name == Whole ? std::nullopt : std::optional(Whole.split('=').second);
    // Builds pass gcc's -Werror=name and a bare -Werror, for nvcc to forward.
    if (Name == "Werror" && !Value && (Rest.empty() || StringRef(Rest.front()).starts_with("-")))
      return;
    if (Found == std::end(Spellings) && !IsLong && Whole.size() > 1 &&
        StringRef("IDULlOot").contains(Whole.front()) &&
        (Whole.front() != 't' || isDigit(Whole[1]))) {
      Found = find_if(Spellings,
                      [&](const Spelling &Each) { return Each.Short == Whole.take_front(); });
      Value = Whole.drop_front();
    }
    if (Found == std::end(Spellings))
      return Unknown.push_back(Current);
    if (Found->Takes == Flag && Value)
      refuse("option '" + Current + "' takes no value");
    if (Found->Takes != Flag && !Value && Rest.empty())
      refuse("option '" + Current + "' needs a value");
    if (Found->Takes != Flag && !Value)
      Value = Rest.consume_front();
    for (const std::string &Item :
         Found->Takes == List ? splitList(*Value) : Words{Value.value_or("").str()})
      apply(Found->Long, Item);
  }

  void apply(StringRef Name, StringRef V) {
#define OPTION(Long, Short, Takes, ...)                                                            \
  if (Name == (Long)) {                                                                            \
    __VA_ARGS__;                                                                                   \
  }
#include "Nvcc/Options.def"
  }

  static void add(Words &To, std::initializer_list<StringRef> Items) {
    for (const StringRef Item : Items)
      To.push_back(Item.str());
  }
  static void addWords(Words &To, StringRef Text) {
    append_range(To, sys::fs::exists(Text) ? Words{Text.str()} : splitWords(Text));
  }

  size_t choose(StringRef Value, std::initializer_list<StringRef> Known) const {
    if (!is_contained(Known, Value))
      refuse("option '" + StringRef(Current).split('=').first + "' takes one of " +
             join(Known, ", ") + ", and not '" + Value + "'");
    return find(Known, Value) - Known.begin();
  }
  bool truth(StringRef Value) const { return choose(Value, {"false", "true"}) != 0; }

  /// The earliest step that is named is the last to run.
  void want(Goal Last) { J.Wanted = std::min(J.Wanted, Last); }

  void refuseFormat() const {
    refuse(
        "option '" + Current +
        "' asks for one of NVIDIA's formats; for a module of kernels alone, run vkcc on the file");
  }

  void readFile(StringRef Path) {
    const auto File = MemoryBuffer::getFile(Path, /*IsText=*/true);
    if (!File)
      refuse("cannot read '" + Path + "': " + File.getError().message());
    if (++FileDepth > MaxFileDepth)
      refuse("the options file '" + Path + "' includes itself");
    StringRef Text = (*File)->getBuffer();
    Text.consume_front("\xEF\xBB\xBF");
    read(splitWords(Text));
    --FileDepth;
  }

  /// Makefiles name the headers of NVIDIA's toolkit, which must not be found.
  void addDirectory(StringRef Option, StringRef Path) {
    StringRef Toolkit = Path.rtrim('/');
    Toolkit.consume_back("/cccl");
    if (!sys::fs::exists(Toolkit + "/cuda_runtime_api.h"))
      add(J.Preprocessor, {Option, Path});
  }

  void setHostCompiler(StringRef Path) {
    J.HostCompiler = sys::fs::is_directory(Path) ? (Path + "/g++").str() : Path.str();
  }

  /// Code for an old architecture may be left empty, so the newest one counts.
  void addArchitecture(StringRef Name) {
    unsigned Number = CommonArchitecture;
    StringRef Rest = Name;
    if (!is_contained({"native", "all", "all-major"}, Name) &&
        (!(Rest.consume_front("sm_") || Rest.consume_front("compute_") ||
           Rest.consume_front("lto_")) ||
         Rest.consumeInteger(10, Number) || Number < 10 || Number > 999 ||
         !is_contained({"", "a", "f"}, Rest)))
      refuse("unknown architecture '" + Name + "'; name one such as sm_80");
    Highest = std::max(Highest.value_or(0), Number);
  }

  void addCode(StringRef Specification) {
    if (!Specification.contains("arch="))
      refuse("-gencode needs a value such as arch=compute_80,code=sm_80");
    addArchitecture(Specification.split("arch=").second.split(',').first.trim('"'));
  }

  void addInput(const std::string &Path) {
    const Language Named = languageOf(Path);
    StringRef Library = sys::path::filename(Path).split('.').first;
    if (Named == Language::Binary && Library.consume_front("lib") && isOfRuntime(Library))
      J.Libraries.push_back(Library.str());
    else
      J.Inputs.push_back({Path, Forced && Named != Language::Binary ? *Forced : Named});
  }

  Job J;
  std::string Current;
  Words Paths, Unknown;
  std::optional<Language> Forced;
  std::optional<unsigned> Highest;
  unsigned FileDepth = 0;
  bool Keeps = false, PerThread = false, Precise = false, ForwardsUnknown = false;
};

} // namespace

Language languageOf(StringRef Path) {
  const StringRef Extension = sys::path::extension(Path);
  if (is_contained({".o", ".obj", ".a", ".lo", ".so"}, Extension) ||
      sys::path::filename(Path).contains(".so."))
    return Language::Binary;
  if (Extension.equals_insensitive(".cu"))
    return Language::Cuda;
  if (is_contained({".cc", ".cpp", ".cxx", ".c++", ".C"}, Extension))
    return Language::Cxx;
  return Extension == ".c" ? Language::C : Language::Unknown;
}

Expected<Job> parseArguments(ArrayRef<const char *> Arguments) {
  const auto Variable = [](const char *Name) { return sys::Process::GetEnv(Name).value_or(""); };
  try {
    Parser Reader;
    if (const std::string Compiler = Variable("NVCC_CCBIN"); !Compiler.empty())
      Reader.read(Words{"-ccbin", Compiler});
    Reader.read(splitWords(Variable("NVCC_PREPEND_FLAGS")));
    Reader.read(Words(Arguments.begin() + 1, Arguments.end()));
    Reader.read(splitWords(Variable("NVCC_APPEND_FLAGS")));
    return Reader.finish();
  } catch (const std::invalid_argument &Failure) {
    return createStringError(Twine(Failure.what()));
  }
}

} // namespace vkcc::nvcc
