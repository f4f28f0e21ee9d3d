// What a pointer's origin says about the memory that it shares with others.
//
// No argument points to a variable. In a kernel that runs apart, different arguments also point to
// different buffers, unless the kernel writes to neither.
#pragma once

#include "IR/Program.h"

#include "llvm/Analysis/AliasAnalysis.h"

namespace vkcc {

/// Whether an access anywhere through `Written` can affect one anywhere through `Other`.
bool mayShareMemory(const Value *Written, const Value *Other);

/// Whether `Pointer` can only lead to a buffer that an argument names.
bool leadsToArgument(const Value *Pointer);
/// Also for a pointer that was loaded, which seldom leads anywhere else.
bool leadsToBuffer(const Value *Pointer);

/// The pointers through which `I` writes.
SmallVector<const Value *, 1> writtenPointers(const Instruction &I);

/// The objects that those of a whole kernel lead into, each once.
SmallVector<const Value *> writtenObjects(const Function &Kernel);

/// Gives `mayShareMemory` to LLVM's passes.
struct OriginAliasing : AnalysisInfoMixin<OriginAliasing> {
  // NOLINTBEGIN(readability-identifier-naming): LLVM's names.
  struct Result : AAResultBase {
    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): as LLVM intends.
    AliasResult alias(const MemoryLocation &X, const MemoryLocation &Y, AAQueryInfo &,
                      const Instruction *);
    bool invalidate(Function &, const PreservedAnalyses &, FunctionAnalysisManager::Invalidator &) {
      return false;
    }
  };
  // NOLINTEND(readability-identifier-naming)

  Result run(Function &, FunctionAnalysisManager &) { return Result(); }
  static inline AnalysisKey Key;
};

} // namespace vkcc
