// Code that keeps to its types needs only new sizes and offsets. This is about the other code.
//
// A cast of a pointer to narrowed objects starts a *view*: the pointer's position in those objects,
// in host bytes. The view follows the pointer through arithmetic until a cast to a fitting type
// ends it. A view may be copied or filled, compared, and used to reach whole members. As a `void *`
// it may also be stored; then every `void *` that the kernel loads is under suspicion.
#include "Narrowing/Copies.h"
#include "Narrowing/Members.h"
#include "Narrowing/Overruns.h"
#include "Narrowing/Steps.h"

namespace vkcc {
namespace {

using namespace PatternMatch;
using Kind = Shape::Kind;

bool isUntypedShape(const Shape &Is) { return Is.Is == Kind::Void || Is.Is == Kind::Bytes; }

/// An address may be compared, and tested for alignment.
bool onlyCompares(const Instruction &Address) {
  return all_of(Address.users(), [](const User *U) {
    return isa<ICmpInst>(U) || match(U, m_URem(m_Value(), m_Power2())) ||
           match(U, m_c_And(m_Value(), m_LowBitMask()));
  });
}

class CastFollower {
public:
  CastFollower(Narrowing &N, Function &Kernel) : N(N), Kernel(Kernel), PastMembers(N, Kernel) {}

  void run() {
    SmallVector<Instruction *> Code;
    for (BasicBlock *Block : ReversePostOrderTraversal(&Kernel))
      append_range(Code, make_pointer_range(*Block));
    for (Instruction *I : Code)
      follow(*I);
    for (Instruction *I : Code)
      for (const Use &Operand : I->operands())
        if (const Position View = Views.lookup(Operand); View.In)
          checkUse(*I, Operand, View);
    for (Instruction *I : Code)
      if (builtinOf(I) == Builtin::MarkCast && !Views.contains(I->getOperand(0)))
        checkOrigin(*I);
      else if (builtinOf(I) == Builtin::MarkPun)
        checkPun(*I);
      else if (const unsigned Count = bulkPointers(*I))
        translate(cast<CallInst>(*I), Count);
    for (const auto &[Old, New] : Steps)
      replaceAndErase(*Old, New);
    PastMembers.addChecks();
  }

private:
  void follow(Instruction &I) {
    if (builtinOf(&I) == Builtin::MarkCast) {
      followCast(I);
    } else if (builtinOf(&I) == Builtin::MarkObject || builtinOf(&I) == Builtin::MarkPun) {
      if (const Position View = Views.lookup(I.getOperand(0)); View.In)
        Views[&I] = View;
    } else if (auto *GEP = dyn_cast<GetElementPtrInst>(&I)) {
      const Position Record = recordStepped(N, *GEP);
      const Position View = Record.In ? Record : Views.lookup(GEP->getPointerOperand());
      PastMembers.checkStep(*GEP, View);
      if (View.In)
        followStep(*GEP, View);
    } else if (isa<PHINode, SelectInst>(I) && I.getType()->isPointerTy()) {
      // A way round a loop is not known yet, and `checkUse` sees to it.
      SmallVector<Position> Joined;
      for (const Value *Operand : drop_begin(I.operands(), isa<SelectInst>(I)))
        if (!isa<ConstantData>(Operand) &&
            (!isa<Instruction>(Operand) || Followed.contains(Operand)))
          Joined.push_back(Views.lookup(Operand));
      if (!Joined.empty() && Joined.front().In && all_equal(Joined))
        Views[&I] = Joined.front();
    }
    Followed.insert(&I);
  }

  void followCast(Instruction &Cast) {
    const Shape &From = N.shapeOperand(Cast, 1);
    const Shape &To = N.shapeOperand(Cast, 2);
    if (To.Is == Kind::Void)
      MadeVoid.insert(&From);
    Position View = Views.lookup(Cast.getOperand(0));
    if (!View.In && N.narrowedIn(From))
      View = Position{&From, 0}.reduced();
    if (View.In && !fits(View, To))
      Views[&Cast] = View;
  }

  /// Whether code that is compiled for `To` is right at `At`.
  bool fits(Position At, const Shape &To) {
    if (!N.narrowedIn(To))
      return false;
    const Position Start{&To, 0};
    // A lone number may be the start of a walk over all the objects.
    const uint64_t Bytes = Start.reduced().In->isNumber() && To.Size <= 8
                               ? std::max<uint64_t>(At.In->Size, 8) + 8
                               : To.Size;
    if (N.Stored.alike(At, Start, Bytes) &&
        N.Stored.end(At + Bytes) - N.Stored.start(At) == N.Stored.end(Start + Bytes))
      return true;
    return At.Offset == 0 && At.In->Is == Kind::Record && startsWith(To, *At.In);
  }

  static bool startsWith(const Shape &Outer, const Shape &First) {
    return &Outer == &First ||
           (Outer.Is == Kind::Record && !Outer.Members.empty() &&
            Outer.Members.front().Offset == 0 && startsWith(*Outer.Members.front().Is, First));
  }

  void followStep(GetElementPtrInst &GEP, Position View) {
    SmallMapVector<Value *, APInt, 4> Variable;
    APInt Constant(64, 0);
    GEP.collectOffset(GEP.getDataLayout(), 64, Variable, Constant);
    const Position To = View + Constant.getSExtValue();
    IRBuilder<> B(&GEP);
    Value *Pointer = B.CreatePtrAdd(GEP.getPointerOperand(),
                                    B.getInt64(N.Stored.start(To) - N.Stored.start(View)));
    N.Translated.insert(Pointer);
    for (const auto &[Index, Stride] : Variable) {
      const Shape &Unit = View.In->RunOf ? *View.In->RunOf : *View.In;
      Value *Count = exactQuotient(
          B, B.CreateMul(B.CreateSExt(Index, B.getInt64Ty()), B.getInt(Stride)), Unit.Size);
      if (!Count)
        return N.refuseBytes(GEP, *View.In);
      Pointer = B.CreateGEP(ArrayType::get(B.getInt8Ty(), N.Stored.size(Unit)), Pointer, Count);
      N.Translated.insert(Pointer);
    }
    Views[&GEP] = To.reduced();
    Steps.emplace_back(&GEP, Pointer);
  }

  void checkUse(Instruction &I, const Use &Operand, Position View) {
    const Builtin Which = builtinOf(&I);
    const bool Stored = isa<StoreInst>(I) && Operand.getOperandNo() == 0;
    if (isa<GetElementPtrInst, ICmpInst>(I) || bulkPointers(I) != 0 || isPrintf(I) ||
        is_contained({Builtin::MarkCast, Builtin::MarkObject, Builtin::MarkPun}, Which) ||
        (isa<PtrToIntInst>(I) && onlyCompares(I)) ||
        (isa<PHINode, SelectInst>(I) && Views.lookup(&I) == View))
      return;
    if ((Stored || isa<PHINode, SelectInst>(I)) && !Views.contains(&I) && View.Offset == 0 &&
        isVoidPointer(*Operand)) {
      Lost.insert(View.In);
      return;
    }
    Type *Accessed = Stored ? nullptr : accessedType(I);
    const Shape &Bits = N.Table.add(
        {.Size = Accessed ? uint64_t(I.getDataLayout().getTypeStoreSize(Accessed)) : 0});
    const Shape &As = Accessed && !I.hasMetadata(ExactMetadata) ? N.shapeOf(Accessed) : Bits;
    if (!Accessed || !N.Stored.alike(View, {&As, 0}, Bits.Size))
      N.refuseBytes(I, *View.In);
  }

  static bool isPrintf(const Instruction &I) {
    return isa<CallInst>(I) && cast<CallInst>(I).getCalledFunction()->getName() == "printf";
  }

  static Type *accessedType(Instruction &I) {
    if (isa<LoadInst, StoreInst>(I))
      return getLoadStoreType(&I);
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(I))
      return I.getOperand(1)->getType();
    return builtinOf(&I) == Builtin::Atomic || builtinOf(&I) == Builtin::AtomicCas ? I.getType()
                                                                                   : nullptr;
  }

  bool isVoidPointer(const Value &Pointer) const {
    if (isa<PHINode, SelectInst>(Pointer))
      return all_of(cast<User>(Pointer).operands(), [&](const Value *Operand) {
        return !Views.contains(Operand) || (!isa<PHINode>(Operand) && isVoidPointer(*Operand));
      });
    return builtinOf(&Pointer) == Builtin::MarkCast && N.shapeOperand(Pointer, 2).Is == Kind::Void;
  }

  /// What `Pointer` is derived from: variables, loads, views, and the first of its casts.
  SmallSetVector<const Value *, 8> originsOf(const Value *Pointer, bool ThroughAllCasts) const {
    SmallSetVector<const Value *, 8> Reached;
    SmallSetVector<const Value *, 8> Origins;
    Reached.insert(Pointer);
    for (size_t Next = 0; Next != Reached.size(); ++Next) {
      const Value *V = Reached[Next];
      const Builtin Which = builtinOf(V);
      if (Views.contains(V))
        Origins.insert(V);
      else if (isa<PHINode, SelectInst>(V))
        Reached.insert_range(drop_begin(cast<User>(V)->operand_values(), isa<SelectInst>(V)));
      else if (isa<GEPOperator>(V) || Which == Builtin::MarkObject || Which == Builtin::MarkPun ||
               (Which == Builtin::MarkCast &&
                (ThroughAllCasts || isUntypedShape(N.shapeOperand(*V, 1)))))
        Reached.insert(cast<User>(V)->getOperand(0));
      else if (!isa<ConstantData>(V))
        Origins.insert(V);
    }
    return Origins;
  }

  /// Memory that the host never sees holds whatever the kernel puts there.
  static bool isScratch(const Value *Origin) {
    const auto *Variable = dyn_cast<GlobalVariable>(Origin);
    return isa<AllocaInst>(Origin) ||
           (Variable && is_contained({Space::Shared, Space::DynamicShared}, spaceOf(*Variable)));
  }

  bool mayBeLost(const Value *Origin) const {
    return !Lost.empty() && (isa<LoadInst>(Origin) || Views.contains(Origin));
  }

  /// For a cast of a pointer that is no view.
  void checkOrigin(const Instruction &Cast) {
    const Shape &From = N.shapeOperand(Cast, 1);
    const Shape &To = N.shapeOperand(Cast, 2);
    if (N.narrowedIn(From) || (!N.narrowedIn(To) && From.Is != Kind::Void) || To.Is == Kind::Void)
      return;
    const auto Origins = originsOf(Cast.getOperand(0), /*ThroughAllCasts=*/false);
    if (!N.narrowedIn(To)) {
      if ((To.Is != Kind::Record || !MadeVoid.contains(&To)) &&
          any_of(Origins, [&](const Value *Origin) { return mayBeLost(Origin); }))
        N.refuseBytes(Cast, *Lost.front());
      return;
    }
    const auto Suits = [&](const Value *Origin) {
      if (mayBeLost(Origin))
        return From.Is == Kind::Void && !takesVoidPointers() && any_of(Lost, [&](const Shape *Is) {
                 return (Is->Is == To.Is || Is->RunOf) && fits({Is, 0}, To);
               });
      if (builtinOf(Origin) == Builtin::MarkCast) // from a type that is neither void nor bytes
        return isInSystemHeader(Cast) && isStorage(Cast);
      return isStorage(Cast);
    };
    if (!(isUntypedShape(From) || isInSystemHeader(Cast)) || !all_of(Origins, Suits))
      N.refuse(Cast, N.narrowedIn(To),
               "this takes other data for '" + To.Name + "', whose bytes change");
  }

  bool takesVoidPointers() const {
    return any_of(N.P.Reflection.types, [&](const abi::Type &Ty) {
      return Ty.kind == abi::TypeKind::pointer && N.Table.Reflected[Ty.element]->Is == Kind::Void;
    });
  }

  /// Whether `Cast` puts objects in scratch memory that the kernel does not also see as bytes.
  bool isStorage(const Instruction &Cast) {
    const auto Origins = originsOf(&Cast, /*ThroughAllCasts=*/true);
    if (!all_of(Origins, isScratch))
      return false;
    return isInSystemHeader(Cast) ||
           none_of(Origins, [&](const Value *Origin) { return seenAsBytes().contains(Origin); });
  }

  const SmallPtrSetImpl<const Value *> &seenAsBytes() {
    if (SeenAsBytes)
      return *SeenAsBytes;
    SeenAsBytes.emplace();
    const auto Add = [&](const Value *Pointer) {
      for (const Value *Origin : originsOf(Pointer, /*ThroughAllCasts=*/true))
        SeenAsBytes->insert(Origin);
    };
    for (Instruction &I : instructions(Kernel)) {
      if (isa<LoadInst, StoreInst>(I) && getLoadStoreType(&I)->isIntegerTy(8) &&
          !isMember(*getLoadStorePointerOperand(&I)))
        Add(getLoadStorePointerOperand(&I));
      for (unsigned Index = 0; Index != bulkPointers(I) && !isa<MemSetInst>(I); ++Index)
        if (const Value *Pointer = I.getOperand(Index); builtinOf(Pointer) == Builtin::MarkCast &&
                                                        !Views.contains(Pointer) &&
                                                        isUntypedShape(N.shapeOperand(*Pointer, 1)))
          Add(Pointer);
    }
    return *SeenAsBytes;
  }

  /// Whether a byte at `Pointer` is a field of a record, and no element of an array of bytes.
  bool isMember(const Value &Pointer) const {
    const auto *GEP = dyn_cast<GEPOperator>(&Pointer);
    return GEP && GEP->getSourceElementType()->isStructTy();
  }

  void checkPun(const Instruction &Mark) {
    const Shape &Is = N.shapeOperand(Mark, 1);
    if (Is.Is == Kind::Union && N.narrowedIn(Is))
      N.refuse(Mark, N.narrowedIn(Is),
               "the members of union '" + Is.Name + "' share bytes, which change");
    else if (N.narrowedIn(Is))
      N.refuseBytes(Mark, Is);
  }

  void translate(CallInst &Call, unsigned Pointers) {
    SmallVector<BulkOperand, 2> Sides;
    for (const Value *Pointer : make_range(Call.arg_begin(), Call.arg_begin() + Pointers)) {
      const Position Record = recordSpanned(N, Call, Pointer);
      const Position View = Record.In ? Record : Views.lookup(Pointer);
      PastMembers.checkBulk(Call, Pointer, View);
      Sides.push_back({View.In ? View : N.objectAt(Pointer), View.In != nullptr});
      const bool Untyped = !Sides.back().At.In || isUntypedShape(*Sides.back().At.In);
      if (!View.In && Untyped && builtinOf(Pointer) != Builtin::MarkCast && !Lost.empty() &&
          Call.getMetadata(LLVMContext::MD_tbaa_struct) == nullptr &&
          any_of(originsOf(Pointer, false), [&](const Value *V) { return mayBeLost(V); }))
        return N.refuseBytes(Call, *Lost.front());
    }
    translateBulk(N, Call, Sides);
  }

  Narrowing &N;
  Function &Kernel;
  Overruns PastMembers;
  DenseMap<const Value *, Position> Views;
  DenseSet<const Value *> Followed;
  SmallVector<std::pair<Instruction *, Value *>> Steps;
  /// The objects of the views that could not be followed, and all that became `void *`.
  SmallSetVector<const Shape *, 4> Lost;
  SmallSetVector<const Shape *, 4> MadeVoid;
  std::optional<SmallPtrSet<const Value *, 8>> SeenAsBytes;
};

} // namespace

void followCasts(Narrowing &N, Function &Kernel) { CastFollower(N, Kernel).run(); }

} // namespace vkcc
