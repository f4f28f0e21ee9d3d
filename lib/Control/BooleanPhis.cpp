#include "Control/BooleanPhis.h"

#include "IR/Builtins.h"
#include "IR/Rewire.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// Nothing may stand between a merge instruction and its branch.
Instruction *endOfCode(BasicBlock &Block) {
  Instruction *Before = Block.getTerminator()->getPrevNode();
  return Before && belongsTo(builtinOf(Before), Family::Merge) ? Before : Block.getTerminator();
}

void widen(Function &F) {
  IRBuilder<> B(F.getContext());
  MapVector<Value *, PHINode *> Words;
  for (PHINode *Phi : collect<PHINode>(F))
    if (Phi->getType()->isIntegerTy(1))
      Words[Phi] = PHINode::Create(B.getInt32Ty(), Phi->getNumOperands(), "", Phi->getIterator());
  for (const auto &[Boolean, Word] : Words) {
    auto *Old = cast<PHINode>(Boolean);
    for (const auto [Incoming, Block] : zip(Old->incoming_values(), Old->blocks())) {
      B.SetInsertPoint(endOfCode(*Block));
      Value *Known = Words.lookup(Incoming);
      Word->addIncoming(Known ? Known : B.CreateSelect(Incoming, B.getInt32(1), B.getInt32(0)),
                        Block);
    }
  }
  for (const auto &[Boolean, Word] : Words) {
    B.SetInsertPoint(Word->getParent()->getFirstInsertionPt());
    replaceAndErase(*cast<PHINode>(Boolean), B.CreateIsNotNull(Word));
  }
}

} // namespace

void widenBooleanPhis(Program &P) {
  for (Function *F : P.definitions()) {
    widen(*F);
    removeDeadCode(*F);
  }
}

} // namespace vkcc
