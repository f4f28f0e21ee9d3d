#include "Frontend/ClangRun.h"

#include "Frontend/CudaSyntax.h"
#include "Frontend/HostErrors.h"
#include "Frontend/MessagePrinter.h"
#include "Frontend/PtxTarget.h"
#include "Frontend/ShortMacros.h"
#include "IR/Marks.h"

#include "clang/Basic/DiagnosticFrontend.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

#include <fmt/format.h>

namespace vkcc {
namespace {

// -O2 only chooses what clang generates: type-based aliasing, and bodies for extern templates.
constexpr StringLiteral DeviceArguments =
    "-std=c++20 -O2 -gline-tables-only -gcolumn-info "
    "-fdebug-compilation-dir=. -fconvergent-functions -fignore-exceptions -fno-threadsafe-statics "
    "-fno-math-errno -ffp-contract=on -fno-builtin-printf -fno-stack-protector -fno-pic -fno-pie "
    "-fno-discard-value-names -fno-asynchronous-unwind-tables -fno-unwind-tables -fno-ident "
    "-fcheck-new -fomit-frame-pointer -Xclang -disable-lifetime-markers -U_FORTIFY_SOURCE "
    // Before 2.31, glibc would rename the math functions under -ffast-math.
    "-U__FINITE_MATH_ONLY__ -D__FINITE_MATH_ONLY__=0 "
    // Directories would make the module depend on where the tree lies.
    "-Wno-builtin-macro-redefined -U__FILE__ -D__FILE__=__FILE_NAME__";

// Libraries must not choose their code for the host's vector instructions. In a program they must
// see what the host sees, as under nvcc, or the two sides would lay out their types differently.
constexpr StringLiteral NoVectorArguments =
    "-U__MMX__ -U__SSE__ -U__SSE2__ -U__SSE_MATH__ -U__SSE2_MATH__ -U__ARM_NEON";

// nvcc allows what -Wno names. With -rdc, CUB would launch from kernels. Its marks for
// NVIDIA's profiler need all of NVTX.
constexpr StringLiteral CudaArguments =
    "-fdeclspec -U__CUDA__ -U__CLANG_RDC__ -DCUB_DISABLE_CDP= -DCCCL_DISABLE_NVTX= "
    "-Wno-c++11-narrowing "
    "-Wno-register -Wno-reserved-user-defined-literal -Wno-writable-strings -Wno-invalid-constexpr "
    "-Wno-missing-template-arg-list-after-template-kw -Wno-deprecated -Wno-vla-cxx-extension "
    "-Wno-non-pod-varargs -Wno-dynamic-exception-spec -include cuda_runtime.h";

// nvcc fuses across statements, and ignores types when it judges aliasing. Its casts clamp.
constexpr StringLiteral CudaDeviceArguments =
    "-ffp-contract=fast -fno-strict-aliasing -fno-strict-float-cast-overflow";

// An error in host code must neither end the parse nor be mended by a guess.
constexpr StringLiteral LenientArguments = "-ferror-limit=0 -fno-spell-checking";

// The options were written for gcc.
constexpr StringLiteral ProgramArguments =
    "-D__VKCC_PROGRAM__ -D__VKCC_FULL_PRELUDE__ -Qunused-arguments -Wno-unknown-warning-option "
    "-Wno-ignored-optimization-argument";

// The device's side has given the warnings. Programs that gcc builds come to rely on overflows
// that it happens to leave alone.
constexpr StringLiteral HostArguments = "-D__VKCC_HOST__ -w -fno-strict-return -fwrapv";

bool ignoresHostErrors(const SourceOptions &Options) { return Options.Cuda && !Options.InProgram; }

std::unique_ptr<clang::CompilerInvocation> createInvocation(const SourceOptions &Options,
                                                            Side Which, raw_ostream &Messages) {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  const std::string Own = (sys::path::parent_path(Options.HeaderDirectory) + "/lib/vkcc").str();
  // clang is never run, but looks for a C++ library beside itself before it takes the system's.
  SmallVector<const char *> Arguments{
      Strings.save(Own + "/llvm/bin/clang++").begin(), "-resource-dir",
      Strings.save(Own + "/llvm/lib/clang/" + Twine(LLVM_VERSION_MAJOR)).begin()};
  const auto AddIf = [&](bool Wanted, StringRef Words) {
    if (Wanted)
      for (const StringRef Word : split(Words, ' '))
        Arguments.push_back(Strings.save(Word).begin());
  };
  AddIf(true, "-x c++ -fsyntax-only -D__VKCC__");
  AddIf(true, Which == Side::Device ? DeviceArguments : HostArguments);
  AddIf(!Options.InProgram, NoVectorArguments);
  AddIf(Options.Cuda, Options.SingleSource ? "-U__CUDA__" : CudaArguments);
  AddIf(Options.Cuda && Which == Side::Device, CudaDeviceArguments);
  AddIf(ignoresHostErrors(Options), LenientArguments);
  AddIf(Options.InProgram, ProgramArguments);
  if (Options.InProgram && !Options.SingleSource)
    Arguments.append({"-isystem", Strings.save(Options.HeaderDirectory + "/vkcc/cuda").begin()});
  if (Options.FloatLimits)
    for (const auto &[Name, Value] : NarrowedLimits)
      Arguments.append(
          {"-U", Name, "-D", Strings.save(fmt::format("{}={:a}", Name, Value)).begin()});
  for (const std::string &Argument : Options.ClangArguments)
    // Outside a program, a CUDA file may use the kernel library whatever standard its build names.
    if (!ignoresHostErrors(Options) || !Regex("^-std=(c|gnu)\\+\\+[019]").match(Argument))
      Arguments.push_back(Argument.c_str());
  // CCCL lies there. It comes after the user's folders, which may hold another release.
  if (Options.Cuda && !Options.SingleSource)
    Arguments.append({"-isystem", Strings.save(Own + "/cuda/include").begin()});
  // -isystem would move /usr/include before the C++ library, whose #include_next needs it after.
  if (!sys::fs::equivalent(Options.HeaderDirectory, "/usr/include"))
    Arguments.append({"-isystem", Options.HeaderDirectory.c_str()});
  // conda-forge's clang has a C library of its own, and would not find the system's other headers.
  Arguments.append({"-idirafter", "/usr/include"});
  Arguments.append({"--", Options.File.c_str()});

  clang::DiagnosticOptions Printing;
  clang::TextDiagnosticPrinter Printer(Messages, Printing);
  Printer.setPrefix("vkcc");
  clang::CreateInvocationOptions How;
  How.Diags = clang::CompilerInstance::createDiagnostics(*vfs::getRealFileSystem(), Printing,
                                                         &Printer, /*ShouldOwnClient=*/false);
  auto Invocation = clang::createInvocation(Arguments, How);
  return How.Diags->hasErrorOccurred() ? nullptr : std::move(Invocation);
}

/// Both sides are parsed as the host's side of clang's CUDA mode, which gives launches, their
/// stubs, and lambdas the same names on both.
void enableCuda(clang::CompilerInvocation &Invocation) {
  clang::LangOptions &Language = Invocation.getLangOpts();
  Language.CUDA = true;
  Language.CUDAHostDeviceConstexpr = false;
  // Its only effect here is that a kernel may call any function.
  Language.HIPStdPar = true;
  Invocation.getTargetOpts().SDKVersion = VersionTuple(12, 4);
}

/// Each instantiation becomes a constant that points to the function, after the file's last line.
void appendInstantiations(const SourceOptions &Options, vfs::FileSystem &Files,
                          clang::PreprocessorOptions &Preprocessor) {
  const auto File = Files.getBufferForFile(Options.File);
  if (!File) // clang says why.
    return;
  std::string Text = ((*File)->getBuffer() + "\n\n#line 1 \"" + InstanceFile + "\"\n").str();
  for (const auto &[Name, Expression] : Options.Instantiations)
    Text += fmt::format("[[maybe_unused]] constexpr auto {}{} = &{};\n", InstancePrefix.data(),
                        Name, Expression);
  Preprocessor.addRemappedFile(Options.File,
                               MemoryBuffer::getMemBufferCopy(Text, Options.File).release());
}

} // namespace

ClangRun::~ClangRun() {
  if (Action)
    Action->EndSourceFile();
}

bool ClangRun::run(const SourceOptions &Options, Side Which,
                   std::unique_ptr<clang::FrontendAction> What) {
  std::shared_ptr<clang::CompilerInvocation> Invocation =
      createInvocation(Options, Which, Messages ? *Messages : errs());
  if (!Invocation)
    return false;
  if (Which == Side::Device) {
    Invocation->getCodeGenOpts().CXXCtorDtorAliases = false;
    if (const StringRef Directory = sys::path::parent_path(Options.File); !Directory.empty())
      Invocation->getLangOpts().MacroPrefixMap.emplace((Directory + "/").str(), "");
  }
  // clang would time its passes with timers that only its own driver sets up.
  Invocation->getCodeGenOpts().TimePasses = false;
  Invocation->getFrontendOpts().SkipFunctionBodies = Which == Side::Host;
  if (Options.Cuda)
    enableCuda(*Invocation);
  const auto Files = Options.Cuda ? filesWithPlainLaunches(/*KeepGrids=*/Options.InProgram)
                                  : vfs::getRealFileSystem();
  if (!Options.Instantiations.empty())
    appendInstantiations(Options, *Files, Invocation->getPreprocessorOpts());
  if (!Included)
    Included = std::make_shared<Dependencies>(Invocation->getDependencyOutputOpts());
  Invocation->getDependencyOutputOpts().OutputFile.clear();

  Compiler = std::make_unique<clang::CompilerInstance>(Invocation);
  Compiler->createVirtualFileSystem(Files);
  if (ignoresHostErrors(Options))
    Errors = new HostErrors(*Compiler); // The compiler owns it.
  clang::DiagnosticConsumer *Consumer = Errors;
  if (Messages || !Errors)
    Consumer = new MessagePrinter(Messages ? *Messages : errs(), Compiler->getDiagnosticOpts());
  Compiler->createDiagnostics(Consumer);
  Compiler->addDependencyCollector(Included);
  if (!Compiler->createTarget())
    return false;
  if (Options.Cuda && Which == Side::Device)
    Compiler->setTarget(withPtxOperands(Compiler->getTarget()));
  if (!What->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs.front()))
    return false;
  Action = std::move(What);
  hideShortMacros(Compiler->getPreprocessor(), Options.HeaderDirectory + "/vkcc");
  if (Errors) {
    searchFirst(Compiler->getPreprocessor(), Options.HeaderDirectory + "/vkcc/cuda");
    skipMissingHeaders(Compiler->getPreprocessor());
    Errors->watchTokens();
  }
  if (Error Failure = Action->Execute())
    Compiler->getDiagnostics().Report(clang::diag::err_fe_error_backend)
        << toString(std::move(Failure));
  // The device's code is generated as plain C++.
  Compiler->getLangOpts().CUDA &= Which == Side::Host;
  return true;
}

} // namespace vkcc
