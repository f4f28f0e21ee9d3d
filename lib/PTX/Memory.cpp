// The instructions that reach memory. Each becomes LLVM's own, on a plain pointer.
#include "IR/Builtins.h"
#include "IR/Rewrite.h"
#include "PTX/Instructions.h"

#include "llvm/ADT/StringSwitch.h"

namespace vkcc::ptx {
namespace {

using detail::order;
using detail::scope;

std::optional<scope> takeScope(Words &W) {
  const StringRef Word = W.take({"cta", "cluster", "gpu", "gl", "sys"});
  if (Word.empty())
    return std::nullopt;
  return Word == "cta" ? scope::work_group : Word == "sys" ? scope::system : scope::device;
}

void fence(IRBuilderBase &B, order Order, scope Scope) {
  callBuiltin(B, Builtin::Fence, B.getVoidTy(),
              {B.getInt32(unsigned(Order)), B.getInt32(unsigned(Scope))});
}

/// The words that loads, stores and atomics share.
struct Access {
  Access(Machine &M, const Statement &S, Words &W)
      : M(M), InShared(W.takeSpace() == "shared"),
        Order(W.take({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel"})),
        Scope(takeScope(W).value_or(scope::device)), Policies(W.takeCacheHints()) {
    if (const StringRef Vector = W.take({"v2", "v4", "v8"}); !Vector.empty())
      Count = Vector[1] - '0';
    if (const std::optional<Kind> Given = W.takeKind(); Given && *Given != Kind::Pred)
      Type = *Given;
    else
      M.unsupported(S);
    M.refuseNarrowing(S);
  }

  /// The members of a vector, or the one operand.
  ArrayRef<Operand> members(const Operand &Given) const {
    const ArrayRef<Operand> Parts =
        Given.Is == Operand::Form::Vector ? ArrayRef(Given.Parts) : Given;
    if (Parts.size() == Count)
      return Parts;
    M.fail("a vector in this PTX has the wrong number of members");
    return {};
  }

  Value *memberAt(Value *Start, size_t Index) const {
    return M.B.CreateConstGEP1_64(M.B.getInt8Ty(), Start, Index * widthOf(Type) / 8);
  }
  Align alignmentAt(size_t Index) const {
    return commonAlignment(Align(Count * widthOf(Type) / 8), Index * widthOf(Type) / 8);
  }
  llvm::Type *element() const {
    return Type == Kind::F32   ? M.B.getFloatTy()
           : Type == Kind::F64 ? M.B.getDoubleTy()
                               : M.B.getIntNTy(widthOf(Type));
  }

  /// Whether other threads may be at the same memory. A vector is then one access, since programs
  /// rely on a flag and its value to arrive together.
  bool isStrong(StringRef Cache) const {
    return !(Order.empty() || Order == "weak") || is_contained({"cg", "cv", "wt"}, Cache);
  }
  template <class LoadOrStore> LoadOrStore *makeStrong(LoadOrStore *I) const {
    if (Count * widthOf(Type) == 32 && !Order.empty() && Order != "volatile")
      I->setAtomic(AtomicOrdering::Monotonic);
    else
      I->setVolatile(true);
    return I;
  }
  void release() const {
    if (Order == "release" || Order == "acq_rel")
      fence(M.B, order::release, Scope);
  }
  void acquire() const {
    if (Order == "acquire" || Order == "acq_rel")
      fence(M.B, order::acquire, Scope);
  }

  Machine &M;
  bool InShared;
  StringRef Order;
  scope Scope;
  unsigned Policies;
  unsigned Count = 1;
  Kind Type = Kind::B32;
};

AtomicRMWInst::BinOp operationOf(StringRef Word, Kind Type) {
  using enum AtomicRMWInst::BinOp;
  const bool Real = isFloat(laneOf(Type));
  return StringSwitch<AtomicRMWInst::BinOp>(Word)
      .Case("add", Real ? FAdd : Add)
      .Case("min", Real             ? FMin
                   : isSigned(Type) ? Min
                                    : UMin)
      .Case("max", Real             ? FMax
                   : isSigned(Type) ? Max
                                    : UMax)
      .Case("inc", Real ? BAD_BINOP : UIncWrap)
      .Case("dec", Real ? BAD_BINOP : UDecWrap)
      .Case("and", Real ? BAD_BINOP : And)
      .Case("or", Real ? BAD_BINOP : Or)
      .Case("xor", Real ? BAD_BINOP : Xor)
      .Case("exch", Xchg)
      .Default(BAD_BINOP);
}

/// Returns the old bits. The halves of a pair are atomic one by one.
Value *update(const Access &How, AtomicRMWInst::BinOp Operation, Value *At, Value *Bits) {
  IRBuilderBase &B = How.M.B;
  const Kind Lane = laneOf(How.Type);
  IntegerType *LaneBits = B.getIntNTy(widthOf(Lane));
  Type *Ty = Lane == Kind::F16    ? B.getHalfTy()
             : Lane == Kind::BF16 ? B.getBFloatTy()
             : Lane == How.Type   ? How.element()
                                  : LaneBits;
  Value *Old = ConstantInt::get(Bits->getType(), 0);
  for (unsigned Done = 0; Done != widthOf(How.Type); Done += widthOf(Lane)) {
    Value *Part = B.CreateBitCast(B.CreateTrunc(B.CreateLShr(Bits, Done), LaneBits), Ty);
    Part = B.CreateAtomicRMW(Operation, B.CreateConstGEP1_64(B.getInt8Ty(), At, Done / 8), Part, {},
                             AtomicOrdering::Monotonic);
    Old = B.CreateOr(
        Old, B.CreateShl(B.CreateZExt(B.CreateBitCast(Part, LaneBits), Old->getType()), Done));
  }
  return Old;
}

} // namespace

void lowerLoad(Machine &M, const Statement &S, Words &W) {
  const Access How(M, S, W);
  const StringRef Cache = W.take({"ca", "cg", "cs", "lu", "cv"});
  const bool Strong = W.take({"nc"}).empty() && How.isStrong(Cache);
  if (!M.hasOperands(S, 2 + How.Policies, 2 + How.Policies))
    return;
  IRBuilderBase &B = M.B;
  const unsigned Width = widthOf(How.Type);
  Value *At = M.address(S.Operands[1], How.InShared);
  Value *Whole = Strong ? How.makeStrong(B.CreateAlignedLoad(B.getIntNTy(How.Count * Width), At,
                                                             How.alignmentAt(0)))
                        : nullptr;
  for (const auto &[Index, To] : enumerate(How.members(S.Operands[0])))
    M.write(To,
            Whole ? B.CreateTrunc(B.CreateLShr(Whole, Index * Width), B.getIntNTy(Width))
                  : B.CreateBitCast(B.CreateAlignedLoad(How.element(), How.memberAt(At, Index),
                                                        How.alignmentAt(Index)),
                                    B.getIntNTy(Width)),
            How.Type);
  How.acquire();
}

void lowerStore(Machine &M, const Statement &S, Words &W) {
  const Access How(M, S, W);
  const bool Strong = How.isStrong(W.take({"wb", "cg", "cs", "wt"}));
  if (!M.hasOperands(S, 2 + How.Policies, 2 + How.Policies))
    return;
  IRBuilderBase &B = M.B;
  const unsigned Width = widthOf(How.Type);
  Value *At = M.address(S.Operands[0], How.InShared);
  Value *Whole = B.getIntN(How.Count * Width, 0);
  How.release();
  for (const auto &[Index, From] : enumerate(How.members(S.Operands[1])))
    if (Value *Bits = M.read(From, How.Type); Strong)
      Whole = B.CreateOr(Whole, B.CreateShl(B.CreateZExt(Bits, Whole->getType()), Index * Width));
    else
      B.CreateAlignedStore(B.CreateBitCast(Bits, How.element()), How.memberAt(At, Index),
                           How.alignmentAt(Index));
  if (Strong)
    How.makeStrong(B.CreateAlignedStore(Whole, At, How.alignmentAt(0)));
}

void lowerAtomic(Machine &M, const Statement &S, Words &W) {
  const Access How(M, S, W);
  W.take({"noftz"});
  const StringRef Word =
      W.take({"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
  const AtomicRMWInst::BinOp Operation = operationOf(Word, How.Type);
  const bool Swaps = Word == "cas";
  const bool Returns = S.opcode() == "atom";
  if ((Swaps ? How.Count != 1 : Operation == AtomicRMWInst::BAD_BINOP) || widthOf(How.Type) > 64)
    return M.unsupported(S);
  const size_t Count = 2 + Returns + Swaps + How.Policies;
  if (!M.hasOperands(S, Count, Count))
    return;
  const ArrayRef<Operand> Given = ArrayRef(S.Operands).drop_front(Returns);
  Value *At = M.address(Given[0], How.InShared);
  if (How.Scope == scope::system) // As for `atomicAdd_system`.
    fence(M.B, order::relaxed, scope::system);
  How.release();
  SmallVector<Value *> Old;
  for (const auto &[Index, From] : enumerate(How.members(Given[1])))
    if (Value *Bits = M.read(From, How.Type); Swaps)
      Old.push_back(M.B.CreateExtractValue(
          M.B.CreateAtomicCmpXchg(At, Bits, M.read(Given[2], How.Type), {},
                                  AtomicOrdering::Monotonic, AtomicOrdering::Monotonic),
          0));
    else
      Old.push_back(update(How, Operation, How.memberAt(At, Index), Bits));
  How.acquire();
  if (Returns)
    for (const auto &[To, Bits] : zip(How.members(S.Operands[0]), Old))
      M.write(To, Bits, How.Type);
}

void lowerFence(Machine &M, const Statement &S, Words &W) {
  W.take({"sc", "acq_rel", "acquire", "release"}), W.take({"mbarrier_init"});
  // Asynchronous copies are plain ones, and need no fence of their own.
  if (!W.take({"proxy"}).empty() && !W.take({"async"}).empty())
    W.takeSpace();
  else if (const std::optional<scope> Scope = takeScope(W); !Scope)
    M.unsupported(S);
  else if (M.hasOperands(S, 0, 0))
    fence(M.B, order::seq_cst, *Scope);
}

/// An address in shared memory is an offset. Any other is the pointer itself.
void lowerAddressConversion(Machine &M, const Statement &S, Words &W) {
  const bool ToSpace = !W.take({"to"}).empty();
  const StringRef Where = W.takeSpace();
  if (Where.empty() || W.take({"u64", Where == "shared" ? "u32" : "u64"}).empty())
    return M.unsupported(S);
  if (!M.hasOperands(S, 2, 2))
    return;
  Value *Pointer = M.address(S.Operands[1], Where == "shared" && !ToSpace);
  M.writeAsItIs(S.Operands[0], Where == "shared" && ToSpace ? M.sharedOffset(Pointer) : Pointer);
}

void lowerSpaceTest(Machine &M, const Statement &S, Words &W) {
  const size_t Where = StringRef("glsc").find(W.takeSpace().take_front());
  if (S.Words.size() != 1 || !W.Left.empty())
    return M.unsupported(S);
  if (M.hasOperands(S, 2, 2))
    M.write(S.Operands[0],
            M.B.CreateICmpEQ(callBuiltin(M.B, Builtin::MemoryOf, M.B.getInt32Ty(),
                                         {M.address(S.Operands[1], /*InShared=*/false)}),
                             M.B.getInt32(Where)),
            Kind::Pred);
}

/// Nothing reads a policy.
void lowerCachePolicy(Machine &M, const Statement &S, Words &W) {
  W.Left.clear();
  if (M.hasOperands(S, 1, 4))
    M.write(S.Operands[0], M.B.getInt32(0), Kind::B32);
}

} // namespace vkcc::ptx
