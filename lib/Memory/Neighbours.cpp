#include "Memory/Neighbours.h"

#include "Analysis/Evolution.h"
#include "IR/Access.h"
#include "IR/Guards.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/Transforms/Utils/ScalarEvolutionExpander.h"

namespace vkcc {
namespace {

using namespace PatternMatch;

/// An index in a buffer leaves one bit to spare, if its elements have four bytes or more.
constexpr unsigned MaxDistanceBits = 22;
/// Of the groups that each access is compared with.
constexpr size_t MaxTried = 8;

struct Member {
  CallInst *Call;
  /// What `Place` took off the index, if it may be negative.
  Value *Borrowed;
  const SCEV *Distance;
};

struct Group {
  Value *Index;
  SmallVector<Member, 4> Members;
};

class Finder {
public:
  explicit Finder(Function &Kernel) : Kernel(Kernel), Known(Kernel) {}

  void run() {
    for (BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
      for (Instruction &I : *Block)
        if (is_contained({Builtin::Load, Builtin::Store}, builtinOf(&I)))
          add(cast<CallInst>(I));
    SCEVExpander Expander(Known.Evolution, "distance");
    for (const SmallVector<Group, 1> &OfBase : make_second_range(Groups))
      for (const Group &Each : OfBase)
        if (!all_equal(map_range(Each.Members, [](const Member &One) { return One.Distance; })))
          for (const Member &One : Each.Members)
            mark(One, Each.Index, Expander.expandCodeFor(One.Distance, nullptr, One.Call));
  }

private:
  void add(CallInst &Call) {
    Access Where = Access::of(Call);
    Value *Borrowed = nullptr;
    if (Where.Variable || isa<Constant>(Where.Index))
      return;
    Value *Index = nullptr;
    Value *High = nullptr;
    Value *Borrow = nullptr;
    if (match(Where.High, m_Add(m_Value(High), m_Value(Borrow))) &&
        match(Where.Index, m_Sub(m_Value(Index), m_Shl(m_Specific(Borrow), m_Value())))) {
      Borrowed = cast<User>(Where.Index)->getOperand(1);
      std::tie(Where.Index, Where.High) = std::pair(Index, High);
    }
    ScalarEvolution &Evolution = Known.Evolution;
    const SCEV *Own = Evolution.getSCEV(Where.Index);
    SmallVector<Group, 1> &OfBase = Groups[{Where.Low, Where.High, Where.Stride}];
    for (Group &Each : reverse(MutableArrayRef(OfBase).take_back(MaxTried)))
      if (const SCEV *Distance = Evolution.getMinusSCEV(Own, Evolution.getSCEV(Each.Index));
          reaches(Each, Distance, Call, Where.Stride))
        return Each.Members.push_back({&Call, Borrowed, Distance});

    // Without its constant, the index may also serve accesses under other conditions.
    const APInt *Constant = nullptr;
    if (Where.Stride >= 4 && match(Where.Index, m_Add(m_Value(Index), m_APInt(Constant))) &&
        Constant->isSignedIntN(MaxDistanceBits))
      Where.Index = Index;
    OfBase.push_back(
        {Where.Index,
         {{&Call, Borrowed, Evolution.getMinusSCEV(Own, Evolution.getSCEV(Where.Index))}}});
  }

  /// The group's index plus `Distance` must not wrap. It cannot if the distance is small, or if an
  /// access that has been made shows the index to be in the buffer too.
  bool reaches(const Group &From, const SCEV *Distance, const CallInst &Call,
               unsigned Stride) const {
    const auto *Constant = dyn_cast<SCEVConstant>(Distance);
    if (Constant && Stride >= 4 && Constant->getAPInt().isSignedIntN(MaxDistanceBits))
      return Known.Dominators.dominates(From.Index, &Call);
    const CallInst *First = From.Members.front().Call;
    return Known.Dominators.dominates(First, &Call) &&
           !SCEVExprContains(Distance, [](const SCEV *Part) {
             const auto *Leaf = dyn_cast<SCEVUnknown>(Part);
             return isa<SCEVAddRecExpr, SCEVUDivExpr>(Part) ||
                    (Leaf && !isFixedLater(Leaf->getValue()));
           });
  }

  static void mark(const Member &One, Value *Index, Value *Distance) {
    IRBuilder<> B(One.Call);
    Value *Sum = callBuiltin(B, Builtin::Neighbour, B.getInt32Ty(), {Index, Distance});
    One.Call->setArgOperand(Access::IndexOperand,
                            One.Borrowed ? B.CreateSub(Sum, One.Borrowed) : Sum);
  }

  Function &Kernel;
  LoopEvolution Known;
  MapVector<std::tuple<const Value *, const Value *, unsigned>, SmallVector<Group, 1>> Groups;
};

} // namespace

void markNeighbours(Program &P) {
  if (P.Opts.OptLevel >= 2 && P.Opts.Mode.pointers == abi::Pointers::address)
    for (Function *Kernel : P.kernels())
      Finder(*Kernel).run();
}

} // namespace vkcc
