#include "Driver/ResourceUsage.h"

namespace vkcc {
namespace {

void printKernel(raw_ostream &OS, const abi::Kernel &Kernel) {
  OS << "kernel '" << Kernel.name << "'\n  shared memory: " << Kernel.shared_size << " bytes";
  if (Kernel.dynamic_shared)
    OS << ", and what the launch asks for";
  if (Kernel.shared_per_invocation != 0)
    OS << "; " << Kernel.shared_per_invocation << " more for each invocation if warps are emulated";
  OS << "\n  local memory: " << Kernel.private_size + Kernel.scratch_size
     << " bytes for each invocation\n  arguments: " << Kernel.arguments_size
     << " bytes\n  needs: " << (Kernel.features.empty() ? "nothing" : join(Kernel.features, " "));
  std::set<std::string> Optional;
  for (const abi::Kernel &Version : Kernel.alternatives)
    for (const std::string &Feature : Version.features)
      if (!is_contained(Kernel.features, Feature))
        Optional.insert(Feature);
  if (!Optional.empty())
    OS << "\n  is faster with: " << join(Optional, " ");
  OS << '\n';
}

} // namespace

void printResourceUsage(raw_ostream &OS, const abi::Reflection &Module) {
  for (const abi::Kernel &Kernel : Module.kernels)
    printKernel(OS, Kernel);
}

} // namespace vkcc
