// Keeps an invocation's values while it waits at a stop, for the passes that turn code into a loop
// of rounds.
//
// Whatever is needed after any stop lives around that whole loop. With a variable for each value,
// the driver would need registers for all of them at once. So values that no stop needs together
// share words.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// A word of an invocation's own, which stays a variable for the driver to turn into values. As
/// phis, the state of a loop of rounds would grow with the square of its stops when it is
/// structurized.
class PrivateWord {
public:
  explicit PrivateWord(Module &M);

  Value *read(IRBuilderBase &B) const;
  void write(IRBuilderBase &B, Value *Word) const;

private:
  GlobalVariable *Variable;
};

class KeptValues {
public:
  /// Takes the values of the blocks that `Includes` accepts, as they are at the ends of `Stops`.
  /// Requires that `F` has no phi. The caller finishes with `restoreSSA`.
  KeptValues(Function &F, ArrayRef<BasicBlock *> Stops, function_ref<bool(BasicBlock *)> Includes);

  /// For the code before the loop. Without it, the words would live around outer loops too.
  void start(IRBuilderBase &B) const;
  /// These take an index into `Stops`.
  void save(IRBuilderBase &B, unsigned Stop) const;
  void restore(IRBuilderBase &B, unsigned Stop) const;

private:
  struct Kept {
    AllocaInst *Variable;
    SmallVector<unsigned, 2> Places; ///< in `Words`
  };

  SmallVector<PrivateWord> Words;
  /// For each stop.
  std::vector<SmallVector<Kept>> Saved, Restored;
};

} // namespace vkcc
