#include "Legalize/Masks.h"

#include "IR/Library.h"
#include "IR/Rewrite.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

constexpr uint32_t HalfMask = 0xffff;

template <class Pattern> auto lowHalf(Pattern Word) { return m_And(Word, m_SpecificInt(HalfMask)); }
template <class Pattern> auto highHalf(Pattern Word) { return m_LShr(Word, m_SpecificInt(16)); }

Value *unmasked(Value *V) {
  for (Value *Inner = nullptr; match(V, lowHalf(m_Value(Inner)));)
    V = Inner;
  return V;
}

/// The word whose halves these are, or null.
Value *wordOfHalves(Value *Low, Value *High) {
  Value *Word = unmasked(Low);
  return Word != Low && match(unmasked(High), highHalf(m_Specific(Word))) ? Word : nullptr;
}

/// The uses by phis of `V`, and of its masked copies.
void findPhiUses(Value *V, SmallVectorImpl<Use *> &Found) {
  for (Use &Each : V->uses())
    if (isa<PHINode>(Each.getUser()))
      Found.push_back(&Each);
    else if (match(Each.getUser(), lowHalf(m_Specific(V))))
      findPhiUses(Each.getUser(), Found);
}

bool holdsHalf(const PHINode &Phi) {
  return all_of(Phi.incoming_values(), [&](const Value *V) {
    return computeKnownBits(V, Phi.getDataLayout()).countMaxActiveBits() <= 16;
  });
}

/// Two phis that take the halves of `Word` along one edge, or nulls.
std::pair<PHINode *, PHINode *> findPair(Value *Word) {
  SmallVector<Use *> Lows, Highs;
  for (User *By : Word->users())
    if (match(By, lowHalf(m_Specific(Word))))
      findPhiUses(By, Lows);
    else if (match(By, highHalf(m_Specific(Word))))
      findPhiUses(By, Highs);
  for (const Use *LowUse : Lows)
    for (const Use *HighUse : Highs) {
      auto *Low = cast<PHINode>(LowUse->getUser()), *High = cast<PHINode>(HighUse->getUser());
      if (Low != High && Low->getParent() == High->getParent() &&
          Low->getIncomingBlock(*LowUse) == High->getIncomingBlock(*HighUse) && holdsHalf(*Low) &&
          holdsHalf(*High))
        return {Low, High};
    }
  return {};
}

PHINode *join(PHINode &Low, PHINode &High) {
  PHINode *Word = PHINode::Create(Low.getType(), Low.getNumOperands(), "", Low.getIterator());
  for (const auto [Part, From] : zip(Low.incoming_values(), Low.blocks())) {
    Builder B(From->getTerminator());
    Word->addIncoming(
        is_contained(Word->blocks(), From)
            ? Word->getIncomingValueForBlock(From)
            : B.CreateOr(B.CreateShl(High.getIncomingValueForBlock(From), 16), Part.get()),
        From);
  }
  IRBuilder<> B(&*Word->getParent()->getFirstNonPHIIt());
  replaceAndErase(Low, B.CreateAnd(Word, HalfMask));
  replaceAndErase(High, B.CreateLShr(Word, 16));
  return Word;
}

} // namespace

void joinHalves(Program &P) {
  for (Function *F : P.definitions()) {
    SmallVector<Value *> Words;
    for (Instruction &I : instructions(*F))
      if (computesOnHalves(I))
        Words.push_back(&I);
    if (Words.empty())
      continue;
    while (!Words.empty())
      if (const auto [Low, High] = findPair(Words.back()); Low)
        Words.push_back(join(*Low, *High));
      else
        Words.pop_back();

    for (Instruction &I : instructions(*F))
      if (Value *Low = nullptr, *High = nullptr;
          I.getType()->isIntegerTy(32) &&
          match(&I, m_c_Or(m_Shl(m_Value(High), m_SpecificInt(16)), m_Value(Low))))
        if (Value *Word = wordOfHalves(Low, High))
          I.replaceAllUsesWith(Word);
    removeDeadCode(*F);
  }
}

} // namespace vkcc
