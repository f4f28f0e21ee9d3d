// vkcc: compiles C++ kernels to SPIR-V for Vulkan.
#include "Driver/Driver.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/WithColor.h"

#include <csignal>

namespace {

/// clang and LLVM recurse over expressions and control flow. Only the pages in use cost memory.
constexpr unsigned StackSize = 512U << 20;

void reportFault(const char *Reason) {
  llvm::WithColor::error(llvm::errs(), "vkcc")
      << "internal fault: " << Reason
      << "; this is a bug in vkcc, please report it with the command and the output of -E\n";
}

} // namespace

int main(int argc, const char **argv) {
  // A closed pipe or a file size limit then shows as an error of the write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::install_fatal_error_handler([](void *, const char *Reason, bool) {
    reportFault(Reason);
    std::_Exit(1);
  });
  llvm::CrashRecoveryContext::Enable();
  llvm::CrashRecoveryContext Recovery;
  int Status = 1;
  if (!Recovery.RunSafelyOnThread([&] { Status = vkcc::runDriver({argv, argv + argc}); },
                                  StackSize)) {
    reportFault("the compiler crashed");
    std::_Exit(1);
  }
  return Status;
}
