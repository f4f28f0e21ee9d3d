#include "Checks/CheckBounds.h"

#include "Analysis/Origins.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

/// The length of the member array that `Step` indexes, or 0. The rows of a plain array are left
/// out, since programs walk through all of them from the first. So is the idiom of one last
/// element.
uint64_t lengthOfMember(const GEPOperator &Step) {
  const auto *Array = dyn_cast<ArrayType>(Step.getSourceElementType());
  const auto *First = dyn_cast<ConstantInt>(Step.getOperand(1));
  if (!Array || Step.getNumIndices() != 2 || !First || !First->isZero() ||
      Array->getNumElements() < 2)
    return 0;
  const Value *Base = Step.getPointerOperand();
  const auto *Outer = dyn_cast<GEPOperator>(Base);
  const Type *Whole = Outer                       ? Outer->getResultElementType()
                      : isa<AllocaInst>(Base)     ? cast<AllocaInst>(Base)->getAllocatedType()
                      : isa<GlobalVariable>(Base) ? cast<GlobalVariable>(Base)->getValueType()
                                                  : nullptr;
  const bool IsField = Outer && Outer->getSourceElementType()->isStructTy();
  return IsField || !Whole || Whole->isStructTy() ? Array->getNumElements() : 0;
}

void check(Program &P, Instruction &Access) {
  for (auto *Step = dyn_cast<GEPOperator>(accessedPointer(Access));
       Step && Step->getNumIndices() > 1; Step = dyn_cast<GEPOperator>(Step->getPointerOperand()))
    if (const uint64_t Length = lengthOfMember(*Step); Length != 0) {
      Builder B(&Access);
      failIf(P, Access,
             B.CreateICmpUGE(B.CreateSExt(Step->getOperand(2), B.getInt64Ty()), B.getInt64(Length)),
             abi::SiteKind::bounds,
             Twine(writesNothing(Access) ? "read" : "write") +
                 " out of bounds of a member array of " + Twine(Length) + " elements",
             {B.getInt32(-1)});
    }
}

} // namespace

void checkMembers(Program &P) {
  if (!P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels())
    for (Instruction *I : collectBackwards(*Kernel))
      if (accessedPointer(*I))
        check(P, *I);
}

} // namespace vkcc
