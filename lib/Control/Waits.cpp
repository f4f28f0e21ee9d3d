#include "Control/Waits.h"

#include "Analysis/Origins.h"
#include "IR/ArgumentWords.h"
#include "IR/Rewrite.h"

#include <vkcc/abi.h>

namespace vkcc {
namespace {

using namespace PatternMatch;

bool staysTheSame(const Value *V, const Loop &L, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const auto *I = dyn_cast<Instruction>(V);
  if (!I || !L.contains(I))
    return true;
  return Depth != MaxDepth && !isa<PHINode>(I) && !I->mayReadOrWriteMemory() &&
         all_of(I->operands(),
                [&](const Value *Operand) { return staysTheSame(Operand, L, Depth + 1); });
}

/// Programs also poll by adding zero, and by swapping a value for itself.
bool onlyReads(const Instruction &I) {
  if (const auto *Update = dyn_cast<AtomicRMWInst>(&I))
    return match(Update->getValOperand(), m_Zero()) &&
           is_contained({AtomicRMWInst::Add, AtomicRMWInst::Or}, Update->getOperation());
  return isa<LoadInst>(I) || (isa<AtomicCmpXchgInst>(I) && I.getOperand(1) == I.getOperand(2));
}

abi::Waits waitsIn(const Loop &L, const Origins &From, bool Fenced) {
  abi::Waits Found = abi::Waits::never;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      const Value *Pointer = accessedPointer(I);
      if (!Pointer)
        continue;
      const SmallBitVector Set = From.of(Pointer);
      if (all_of(Set.set_bits(), [&](unsigned Index) { return From.all()[Index].Variable; }))
        continue;
      if (!onlyReads(I))
        return abi::Waits::never;
      if ((Fenced || I.isVolatile() || I.isAtomic()) && staysTheSame(Pointer, L))
        Found = std::max(Found, I.isAtomic() || sizeOf(*I.getModule(), accessedType(I)) <= 4
                                    ? abi::Waits::for_words
                                    : abi::Waits::for_records);
    }
  return Found;
}

void leaveAfterFailure(Program &P, BasicBlock &Header) {
  Instruction &At = *Header.getTerminator();
  IRBuilder<> B(&At);
  Value *Report = callBuiltin(B, Builtin::ArgumentPointer, B.getPtrTy(), {B.getInt32(ReportSlot)});
  LoadInst *Failed = B.CreateLoad(B.getInt32Ty(),
                                  B.CreateConstGEP1_32(B.getInt32Ty(), Report, VKCC_REPORT_FAILED));
  Failed->setAtomic(AtomicOrdering::Monotonic);
  failIf(P, At, B.CreateIsNotNull(Failed), abi::SiteKind::trap,
         "it waited for an invocation that failed");
}

/// A block that runs alone would wait for ever for a later one.
void leaveWhenAlone(Program &P, BasicBlock &Header) {
  constexpr unsigned MostPolls = 1 << 24;
  IRBuilder<> B(Header.getTerminator());
  Value *Own = B.getInt32(1);
  Value *Others = B.getInt32(0);
  for (const unsigned Axis : {0, 1, 2}) {
    Own =
        B.CreateOr(Own, callBuiltin(B, Builtin::DispatchSize, B.getInt32Ty(), {B.getInt32(Axis)}));
    Others = B.CreateOr(Others, pushWord(B, VKCC_PUSH_EXTRA_GROUPS + 4 * Axis));
  }
  Value *Alone = B.CreateAnd(B.CreateICmpEQ(Own, B.getInt32(1)), B.CreateIsNotNull(Others));
  AllocaInst *Polls = createLocal(*Header.getParent(), B.getInt32Ty());
  new StoreInst(B.getInt32(0), Polls, std::next(Polls->getIterator()));
  Value *Count = B.CreateAdd(B.CreateLoad(B.getInt32Ty(), Polls), B.getInt32(1));
  B.CreateStore(Count, Polls);
  failIf(P, *B.GetInsertPoint(), B.CreateAnd(Alone, B.CreateICmpEQ(Count, B.getInt32(MostPolls))),
         abi::SiteKind::trap,
         "a block waits for a later one, and this device must run them one at a time; split the "
         "kernel where it waits");
}

void describe(Program &P, Function &Kernel) {
  removeUnreachableBlocks(Kernel);
  expandConstantExpressions(Kernel);
  const Origins From(Kernel);
  const LoopInfo Loops((DominatorTree(Kernel)));
  SmallVector<BasicBlock *> Headers;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    const bool Fenced = L->isInnermost() && any_of(L->blocks(), [](const BasicBlock *Block) {
                          return any_of(*Block, [](const Instruction &I) {
                            return builtinOf(&I) == Builtin::Fence;
                          });
                        });
    if (const abi::Waits Own = waitsIn(*L, From, Fenced); Own != abi::Waits::never) {
      P.info(Kernel).waits = std::max(P.info(Kernel).waits, Own);
      Headers.push_back(L->getHeader());
    }
  }
  const bool MayFail = !callsOf(Kernel, Builtin::Fail).empty();
  for (BasicBlock *Header : Headers) {
    leaveWhenAlone(P, *Header);
    if (MayFail)
      leaveAfterFailure(P, *Header);
  }
  if (!Headers.empty())
    promoteLocals(Kernel);
}

} // namespace

void describeWaits(Program &P) {
  for (Function *Kernel : P.kernels())
    if (P.Opts.Cuda && any_of(instructions(*Kernel), [](const Instruction &I) {
          return I.isVolatile() || I.isAtomic() || builtinOf(&I) == Builtin::Fence;
        }))
      describe(P, *Kernel);
}

} // namespace vkcc
