#include "Driver/Guard.h"

#include "Support/Stack.h"

#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <malloc.h>

namespace vkcc {
namespace {

void reportFault(const char *Reason) {
  WithColor::error(errs(), "vkcc")
      << "internal fault: " << Reason
      << "; this is a bug in vkcc, please report it with the command and the output of -E\n";
}

} // namespace

int runGuarded(function_ref<int()> Work) {
  // A closed pipe or a file size limit then shows as an error of the write.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Otherwise the heap of the thread below grows by one page for each system call.
  mallopt(M_TOP_PAD, 16 << 20);
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    reportFault(Reason);
    std::_Exit(1);
  });
  CrashRecoveryContext::Enable();
  CrashRecoveryContext Recovery;
  int Status = 1;
  if (!Recovery.RunSafelyOnThread([&] { Status = Work(); }, StackSize)) {
    reportFault("the compiler crashed");
    std::_Exit(1);
  }
  return Status;
}

} // namespace vkcc
