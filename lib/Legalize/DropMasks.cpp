#include "Legalize/Masks.h"

#include "IR/Access.h"
#include "IR/Library.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

/// For each word a number of low bits. Both analyses start from none, and only ever add.
using BitCounts = DenseMap<const Value *, unsigned>;

bool isWord(const Value *V) { return V->getType()->isIntegerTy(32); }

/// 8 or 16 if `I` is a mask of so many bits, and otherwise 0.
unsigned maskBits(Instruction &I) {
  const APInt *Mask = nullptr;
  return isWord(&I) && match(&I, m_And(m_Value(), m_APInt(Mask))) &&
                 (Mask->isMask(8) || Mask->isMask(16))
             ? Mask->getActiveBits()
             : 0;
}

/// Likewise, if it is such a load or store.
unsigned accessBits(Instruction &I, Builtin Which) {
  return builtinOf(&I) == Which ? 8 * Access::of(cast<CallInst>(I)).SmallSize : 0;
}

unsigned setBitsOf(const Value *V, const BitCounts &Set) {
  if (const auto *Number = dyn_cast<ConstantInt>(V))
    return Number->getValue().getActiveBits();
  return isa<Instruction>(V) ? Set.lookup(V) : 32;
}

/// How many bits of `I` may be set.
unsigned setBits(Instruction &I, const BitCounts &Set) {
  const auto Operand = [&](unsigned Index) { return setBitsOf(I.getOperand(Index), Set); };
  if (const APInt *Count = nullptr; match(&I, m_LShr(m_Value(), m_APInt(Count))) && Count->ult(32))
    return Operand(0) - Count->getLimitedValue(Operand(0));
  if (I.getOpcode() == Instruction::And)
    return std::min(Operand(0), Operand(1));
  if (I.isBitwiseLogicOp() || isa<MinMaxIntrinsic>(I))
    return std::max(Operand(0), Operand(1));
  if (isa<SelectInst>(I))
    return std::max(Operand(1), Operand(2));
  if (const unsigned Loaded = accessBits(I, Builtin::Load))
    return Loaded;
  if (!isa<PHINode>(I))
    return callsRoutine(I, "f16_from_f32") ? 16 : 32;
  unsigned Most = 0;
  for (const Value *Each : I.operand_values())
    Most = std::max(Most, setBitsOf(Each, Set));
  return Most;
}

/// How many bits of `Operand` decide the `Read` bits of its user that matter.
unsigned readBits(const Use &Operand, unsigned Read) {
  Instruction &I = *cast<Instruction>(Operand.getUser());
  if (const unsigned Stored = accessBits(I, Builtin::Store))
    return Operand.getOperandNo() == Access::NumOperands ? Stored : 32;
  if (callsRoutine(I, "f16_to_f32"))
    return 16;
  if (computesOnHalves(I))
    return Read <= 16 ? 16 : 32;
  if (const APInt *Count = nullptr; match(&I, m_Shift(m_Value(), m_APInt(Count))) && Count->ult(32))
    return I.getOpcode() == Instruction::Shl ? Read - Count->getLimitedValue(Read)
                                             : Read + Count->getLimitedValue(32 - Read);
  if (const APInt *Mask = nullptr; match(&I, m_And(m_Value(), m_APInt(Mask))))
    return std::min(Read, Mask->getActiveBits());
  const bool CarriesOnlyUp =
      isa<PHINode, SelectInst>(I) || I.isBitwiseLogicOp() ||
      is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, I.getOpcode());
  return CarriesOnlyUp ? Read : 32;
}

/// Whether that is more than before.
bool raise(unsigned &Count, unsigned To) { return std::exchange(Count, std::max(Count, To)) < To; }

BitCounts findSetBits(Function &F) {
  BitCounts Set;
  for (SmallSetVector<Instruction *, 16> Pending(from_range, collectBackwards(F));
       !Pending.empty();)
    if (Instruction *I = Pending.pop_back_val(); isWord(I)) {
      const unsigned Bits = setBits(*I, Set);
      if (raise(Set[I], Bits))
        for (User *By : I->users())
          Pending.insert(cast<Instruction>(By));
    }
  return Set;
}

BitCounts findReadBits(Function &F) {
  BitCounts Read;
  for (SmallSetVector<Instruction *, 16> Pending(from_range, collect(F)); !Pending.empty();) {
    Instruction *I = Pending.pop_back_val();
    const unsigned Wanted = Read.lookup(I);
    for (const Use &Operand : I->operands())
      if (auto *From = dyn_cast<Instruction>(Operand);
          From && isWord(From) && raise(Read[From], readBits(Operand, Wanted)))
        Pending.insert(From);
  }
  return Read;
}

/// NVIDIA's driver takes two instructions if the halves of a constant differ.
void repeatConstants(CallInst &OnLowHalves) {
  for (Use &Operand : OnLowHalves.args())
    if (const auto *Number = dyn_cast<ConstantInt>(Operand))
      Operand =
          ConstantInt::get(Number->getType(), APInt::getSplat(32, Number->getValue().trunc(16)));
}

} // namespace

void dropMasks(Program &P) {
  for (Function *F : P.definitions()) {
    if (none_of(instructions(*F), [](Instruction &I) {
          return maskBits(I) != 0 || accessBits(I, Builtin::Load) != 0;
        }))
      continue;
    const BitCounts Set = findSetBits(*F);
    for (Instruction *I : collect(*F))
      if (const unsigned Kept = maskBits(*I); Kept != 0 && setBitsOf(I->getOperand(0), Set) <= Kept)
        replaceAndErase(*I, I->getOperand(0));

    // Only now, since the masks that are gone relied on clear upper bits.
    const BitCounts Read = findReadBits(*F);
    for (Instruction *I : collect(*F))
      if (const unsigned Kept = maskBits(*I); Kept != 0 && Read.lookup(I) <= Kept)
        replaceAndErase(*I, I->getOperand(0));
      else if (const unsigned Loaded = accessBits(*I, Builtin::Load);
               Loaded != 0 && Read.lookup(I) <= Loaded)
        cast<CallInst>(I)->addRetAttr(Attribute::SExt);
      else if (computesOnHalves(*I) && Read.lookup(I) <= 16)
        repeatConstants(cast<CallInst>(*I));
  }
}

} // namespace vkcc
