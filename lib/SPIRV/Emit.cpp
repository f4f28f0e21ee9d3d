#include "SPIRV/Emit.h"

#include "IR/Rewrite.h"
#include "IR/Versions.h"
#include "SPIRV/FunctionEmitter.h"
#include "Support/Timing.h"

#include <spirv-tools/libspirv.hpp>
#include <vkcc/abi.h>

namespace vkcc {
namespace {

void describeMemory(Function &Kernel, abi::Kernel &Info) {
  SmallPtrSet<const GlobalVariable *, 8> Seen;
  for (Instruction &I : instructions(Kernel)) {
    Info.dynamic_shared |= builtinOf(&I) == Builtin::SpecConstant &&
                           constantOperand(cast<CallInst>(I), 0) == VKCC_SPEC_DYNAMIC_SHARED;
    if (!isAccess(builtinOf(&I)))
      continue;
    const Access Where = Access::of(cast<CallInst>(I));
    Info.dynamic_shared |= Where.isIn(Space::DynamicShared);
    if (!Where.Variable || !Seen.insert(Where.Variable).second)
      continue;
    const uint64_t Size = sizeOf(*Kernel.getParent(), Where.Variable->getValueType());
    if (Where.isIn(Space::Shared) || Where.isIn(Space::DynamicShared))
      Info.shared_size += Size;
    else if (Where.isIn(Space::PerInvocation))
      Info.shared_per_invocation += Size;
    else if (Where.isIn(Space::Private))
      Info.private_size += Size;
  }
}

/// Why `Words` is no valid module for Vulkan, or nothing.
std::string validate(const std::vector<uint32_t> &Words) {
  spvtools::SpirvTools Tools(SPV_ENV_VULKAN_1_1);
  std::string Problem;
  Tools.SetMessageConsumer(
      [&](spv_message_level_t Level, const char *, const spv_position_t &, const char *Message) {
        if (Level <= SPV_MSG_ERROR && Problem.empty())
          Problem = Message;
      });
  spvtools::ValidatorOptions Options;
  Options.SetFriendlyNames(false);
  Tools.Validate(Words.data(), Words.size(), Options);
  return Problem;
}

} // namespace

std::optional<std::vector<uint32_t>> emitModule(Program &P) {
  spirv::ModuleBuilder Out;
  spirv::Declarations Decls(Out, P);
  spirv::FunctionEmitter::FunctionIds Functions;
  for (const Function *F : P.definitions())
    Functions[F] = Out.newId();
  for (Function *F : P.definitions())
    timed(P.Opts, "emit", [&] { spirv::FunctionEmitter(Out, Decls, P, Functions).emit(*F); });
  if (P.Diags.failed())
    return std::nullopt;

  for (Function *Kernel : P.kernels()) {
    const spirv::Id Entry = Functions[Kernel];
    Out.dependOn(Entry, Decls.workgroupSize());
    // The addressing model belongs to the whole module.
    if (Out.usesAddresses())
      Out.require(Entry, spirv::Addresses);
    describeMemory(*Kernel, P.info(*Kernel));
    Out.addKernel(Entry, P.info(*Kernel));
  }

  nestVersions(P);
  std::vector<uint32_t> Words = Out.finish(abi::to_json_text(P.Reflection));
  if (const std::string Problem = timed(P.Opts, "validate", [&] { return validate(Words); });
      !Problem.empty()) {
    P.Diags.error(*P.kernels().front(),
                  "internal error: the module is not valid SPIR-V; please report this: " + Problem);
    return std::nullopt;
  }
  return Words;
}

std::string disassemble(ArrayRef<uint32_t> Words) {
  std::string Text;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_1)
      .Disassemble(Words.data(), Words.size(), &Text,
                   SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT);
  return Text;
}

} // namespace vkcc
