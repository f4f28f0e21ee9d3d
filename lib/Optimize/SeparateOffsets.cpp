#include "Optimize/SeparateOffsets.h"

#include "IR/Rewrite.h"

#include "llvm/IR/GetElementPtrTypeIterator.h"

#include <map>

namespace vkcc {
namespace {

using namespace PatternMatch;

constexpr size_t MaxTerms = 6;
constexpr unsigned MaxDepth = 8;
/// Of a constant, and of the size of an element.
constexpr unsigned MaxBits = 16;

enum class Widened : uint8_t { No, Signed, Unsigned };

struct Term {
  Value *Number;
  Widened How;
  bool Negated;

  auto operator<=>(const Term &) const = default;
};

/// A 64-bit index as an exact sum.
struct Sum {
  SmallVector<Term, 2> Terms;
  int64_t Constant = 0;

  void add(const Term &Part, unsigned Depth = 0) {
    const APInt *C = nullptr;
    Value *X = nullptr;
    Value *Y = nullptr;
    const auto Inner = [&](Value *V, Widened How, bool Flips = false) {
      add({V, How, Part.Negated != Flips}, Depth + 1);
    };
    if (match(Part.Number, m_APInt(C)) && C->isSignedIntN(MaxBits) &&
        (Part.How != Widened::Unsigned || C->isNonNegative())) {
      Constant += Part.Negated ? -C->getSExtValue() : C->getSExtValue();
    } else if (Depth ==
               MaxDepth) { // NOLINT(bugprone-branch-clone): it must come before the others.
      Terms.push_back(Part);
    } else if (Part.How == Widened::No && match(Part.Number, m_ZExtOrSExt(m_Value(X)))) {
      Inner(X, match(Part.Number, m_SExtLike(m_Value())) ? Widened::Signed : Widened::Unsigned);
    } else if (match(Part.Number, m_DisjointOr(m_Value(X), m_Value(Y))) ||
               (match(Part.Number,
                      m_CombineOr(m_Add(m_Value(X), m_Value(Y)), m_Sub(m_Value(X), m_Value(Y)))) &&
                cannotWrap(Part))) {
      Inner(X, Part.How);
      Inner(Y, Part.How, match(Part.Number, m_Sub(m_Value(), m_Value())));
    } else {
      Terms.push_back(Part);
    }
  }

  static bool cannotWrap(const Term &Part) {
    const auto &Operation = *cast<OverflowingBinaryOperator>(Part.Number);
    return Part.How == Widened::No || (Part.How == Widened::Signed ? Operation.hasNoSignedWrap()
                                                                   : Operation.hasNoUnsignedWrap());
  }
};

/// What accesses share if only constants set them apart.
using Family = std::tuple<Type *, SmallVector<Value *, 2>, SmallVector<Term, 2>>;

/// With the distance of `Pointer` from the family's origin.
std::optional<std::pair<Family, int64_t>> familyOf(Value *Pointer, const DataLayout &Layout) {
  APInt Offset(64, 0);
  auto *GEP =
      dyn_cast<GetElementPtrInst>(Pointer->stripAndAccumulateConstantOffsets(Layout, Offset, true));
  Value *Last = GEP ? GEP->getOperand(GEP->getNumIndices()) : nullptr;
  if (!Last || isa<Constant>(Last) || !Last->getType()->isIntegerTy(64))
    return std::nullopt;
  const uint64_t Stride =
      std::next(gep_type_begin(GEP), GEP->getNumIndices() - 1).getSequentialElementStride(Layout);
  Sum Index;
  Index.add({Last, Widened::No, false});
  if (Index.Terms.size() > MaxTerms || !isUIntN(MaxBits, Stride) || !Offset.isSignedIntN(32))
    return std::nullopt;
  sort(Index.Terms);
  return {
      {{GEP->getSourceElementType(), to_vector<2>(drop_end(GEP->operand_values())), Index.Terms},
       Offset.getSExtValue() + Index.Constant * int64_t(Stride)}};
}

/// Each access is made, so none of their sums wraps where it promises not to.
void separate(BasicBlock &Block) {
  constexpr int64_t MaxDistance = 1 << 20;
  std::map<Family, std::pair<Value *, int64_t>> Firsts;
  for (Instruction &I : Block) {
    Value *Pointer = getLoadStorePointerOperand(&I);
    const auto Found = Pointer ? familyOf(Pointer, I.getDataLayout()) : std::nullopt;
    if (!Found)
      continue;
    const auto [First, Offset] =
        Firsts.try_emplace(Found->first, Pointer, Found->second).first->second;
    if (const int64_t Distance = Found->second - Offset;
        First != Pointer && std::abs(Distance) < MaxDistance) {
      Builder B(&I);
      I.setOperand(isa<StoreInst>(I) ? 1 : 0, B.CreatePtrAdd(First, B.getInt64(Distance)));
    }
  }
}

} // namespace

void separateOffsets(Program &P) {
  if (P.Opts.OptLevel < 2 || P.Opts.CheckBounds)
    return;
  for (Function *Kernel : P.kernels())
    for (BasicBlock &Block : *Kernel)
      separate(Block);
}

} // namespace vkcc
