#include "PTX/Machine.h"

#include "IR/Builtins.h"
#include "IR/Rewrite.h"

#include "llvm/ADT/StringSwitch.h"

#include <vkcc/abi.h>

namespace vkcc::ptx {
namespace {

struct KindInfo {
  StringLiteral Name;
  unsigned Width;
};

/// In the order of `Kind`.
constexpr KindInfo Kinds[] = {
    {"b8", 8},     {"b16", 16},   {"b32", 32},    {"b64", 64},  {"u8", 8},   {"u16", 16},
    {"u32", 32},   {"u64", 64},   {"s8", 8},      {"s16", 16},  {"s32", 32}, {"s64", 64},
    {"f16", 16},   {"bf16", 16},  {"f32", 32},    {"f64", 64},  {"pred", 1}, {"u16x2", 32},
    {"s16x2", 32}, {"f16x2", 32}, {"bf16x2", 32}, {"b128", 128}};

/// The number of a literal, with any signs before it. An integer is one only in PTX's own eyes.
std::optional<APFloat> realOf(const Operand &From) {
  using enum Operand::Form;
  if (From.Is == Single)
    return APFloat(APFloat::IEEEsingle(), APInt(32, From.Bits));
  if (From.Is == Double)
    return APFloat(bit_cast<double>(From.Bits));
  if (From.Is != Unary || (From.Text != "-" && From.Text != "+"))
    return std::nullopt;
  const std::optional<APFloat> Inner = realOf(From.Parts[0]);
  return Inner && From.Text == "-" ? -*Inner : Inner;
}

} // namespace

unsigned widthOf(Kind Which) { return Kinds[unsigned(Which)].Width; }

Kind laneOf(Kind Which) {
  using enum Kind;
  return Which == U16x2    ? U16
         : Which == S16x2  ? S16
         : Which == F16x2  ? F16
         : Which == BF16x2 ? BF16
                           : Which;
}

StringRef Words::take(std::initializer_list<StringRef> Choices) {
  auto *Found = find_if(Left, [&](StringRef Word) { return is_contained(Choices, Word); });
  if (Found == Left.end())
    return "";
  const StringRef Word = *Found;
  Left.erase(Found);
  return Word;
}

std::optional<Kind> Words::takeKind() {
  for (const StringRef Word : Left)
    for (const auto &[Index, Each] : enumerate(Kinds))
      if (Word == Each.Name)
        return take({Word}), Kind(Index);
  return std::nullopt;
}

StringRef Words::takeSpace() {
  return take({"global", "shared", "shared::cta", "shared::cluster", "local", "const"})
      .split(':')
      .first;
}

unsigned Words::takeCacheHints() {
  const unsigned Policies = !take({"L2::cache_hint"}).empty();
  erase_if(Left,
           [](StringRef Word) { return Word.starts_with("L1::") || Word.starts_with("L2::"); });
  return Policies;
}

void Machine::fail(const Twine &Message) {
  if (Problem.empty())
    Problem = Message.str();
}

void Machine::unsupported(const Statement &S) {
  fail("the PTX instruction '" + S.Name +
       "' is not supported; write the operation in C++, under #ifdef __VKCC__");
}

bool Machine::hasOperands(const Statement &S, size_t Least, size_t Most) {
  const bool Fits = S.Operands.size() >= Least && S.Operands.size() <= Most;
  if (!Fits)
    fail("the PTX instruction '" + S.Name + "' is not supported with " + Twine(S.Operands.size()) +
         " operands; check them, or write the operation in C++");
  return Fits;
}

void Machine::refuseNarrowing(const Statement &S) {
  if (P.Opts.narrows())
    fail("the PTX instruction '" + S.Name + "' cannot be narrowed; use emulate for narrow");
}

void Machine::close() {
  if (Scopes.size() == 1)
    return fail("this PTX closes a block that is not open in this function");
  Scopes.pop_back();
}

void Machine::declare(const Statement &Register) {
  Words Type(Register.Words);
  const std::optional<Kind> Which = Type.takeKind();
  if (!Which || !Type.Left.empty())
    return fail("the PTX register '" + Register.Name + "' needs one scalar type");
  IntegerType *Ty = B.getIntNTy(widthOf(*Which));
  if (Register.Count)
    Scopes.back().Numbered[Register.Name] = {Ty, *Register.Count};
  else
    Scopes.back().Registers[Register.Name] = createLocal(F, Ty);
}

AllocaInst *Machine::find(StringRef Name) {
  const StringRef Stem = Name.rtrim("0123456789");
  uint64_t Number = 0;
  const bool HasNumber = !Name.drop_front(Stem.size()).getAsInteger(10, Number);
  if (Stem == "%" && HasNumber && Number < Arguments.size())
    return Arguments[Number];
  for (Scope &Each : reverse(Scopes)) {
    if (AllocaInst *Register = Each.Registers.lookup(Name))
      return Register;
    if (const auto [Ty, Count] = Each.Numbered.lookup(Stem); HasNumber && Number < Count)
      return Each.Registers[Name] = createLocal(F, Ty);
  }
  return nullptr;
}

Value *Machine::specialRegister(StringRef Name) {
  const auto Ask = [&](Builtin Which, ArrayRef<Value *> Axis = {}) {
    return callBuiltin(B, Which, B.getInt32Ty(), Axis);
  };
  const auto [Stem, Member] = Name.split('.');
  if (const Builtin Position = StringSwitch<Builtin>(Stem)
                                   .Case("%tid", Builtin::LocalId)
                                   .Case("%ntid", Builtin::LocalSize)
                                   .Case("%ctaid", Builtin::GroupId)
                                   .Case("%nctaid", Builtin::NumGroups)
                                   .Default(Builtin::None);
      Position != Builtin::None && is_contained({"x", "y", "z"}, Member))
    return Ask(Position, B.getInt32(Member[0] - 'x'));
  if (Name == "WARP_SZ")
    return B.getInt32(32);
  if (Name == "%nwarpid") // Enough for the largest block.
    return B.getInt32(64);
  if (Name == "%warpid")
    return B.CreateLShr(Ask(Builtin::LocalIndex), 5);
  if (Name == "%laneid")
    return B.CreateAnd(Ask(Builtin::LocalIndex), 31);
  if (Name == "%dynamic_smem_size")
    return specConstant(B, VKCC_SPEC_DYNAMIC_SHARED, 0);
  if (is_contained({"%clock", "%clock64", "%clock_hi"}, Name)) {
    Value *Clock = callBuiltin(B, Builtin::Clock, B.getInt64Ty());
    return Name == "%clock_hi" ? B.CreateLShr(Clock, 32) : Clock;
  }
  if (is_contained({"%globaltimer", "%globaltimer_lo", "%globaltimer_hi"}, Name))
    return B.CreateLShr(callBuiltin(B, Builtin::Timer, B.getInt64Ty()),
                        Name.ends_with("hi") ? 32 : 0);
  // Each mask is that of lane 0, shifted up; or the complement of such a one.
  for (const auto &[Mask, First, Inverted] :
       {std::tuple("%lanemask_eq", 1, false), std::tuple("%lanemask_ge", -1, false),
        std::tuple("%lanemask_gt", -2, false), std::tuple("%lanemask_lt", -1, true),
        std::tuple("%lanemask_le", -2, true)})
    if (Name == Mask)
      return B.CreateXor(B.CreateShl(B.getInt32(First), specialRegister("%laneid")),
                         B.getInt32(Inverted ? -1 : 0));
  return nullptr;
}

Value *Machine::readAsItIs(const Operand &From) {
  if (From.Is != Operand::Form::Name)
    return evaluate(From);
  if (AllocaInst *Register = find(From.Text))
    return B.CreateLoad(Register->getAllocatedType(), Register);
  if (Value *Special = specialRegister(From.Text))
    return Special;
  fail("'" + From.Text +
       "' is no PTX register that this function declares, nor a special one that vkcc supports; "
       "pass the value as an operand");
  return B.getInt64(0);
}

/// `V` is a value of any scalar type, and so is `Ty`.
Value *Machine::resized(Value *V, Type *Ty, bool Signed) {
  if (V->getType() == Ty)
    return V;
  const auto BitsOf = [&](Type *Any) {
    return B.getIntNTy(P.M.getDataLayout().getTypeSizeInBits(Any));
  };
  V = B.CreateBitOrPointerCast(V, BitsOf(V->getType()));
  V = Ty->isIntegerTy(1) ? B.CreateIsNotNull(V)
                         : B.CreateIntCast(V, BitsOf(Ty), Signed && !V->getType()->isIntegerTy(1));
  return B.CreateBitOrPointerCast(V, Ty);
}

Value *Machine::evaluate(const Operand &From) {
  using enum Operand::Form;
  if (From.Is == Integer)
    return B.getInt64(From.Bits);
  if (From.Is == Name)
    return resized(readAsItIs(From), B.getInt64Ty(), /*Signed=*/true);
  if (From.Is != Unary && From.Is != Binary) {
    fail("expected a register or an integer in this PTX");
    return B.getInt64(0);
  }
  Value *Left = evaluate(From.Parts[0]);
  if (From.Is == Unary)
    return From.Text == "-"   ? B.CreateNeg(Left)
           : From.Text == "~" ? B.CreateNot(Left)
           : From.Text == "!" ? B.CreateZExt(B.CreateIsNull(Left), B.getInt64Ty())
                              : Left;
  using enum Instruction::BinaryOps;
  constexpr std::array Operations{Or, Xor, And, Shl, AShr, Add, Sub, Mul, SDiv};
  return B.CreateBinOp(Operations[StringRef("|^&<>+-*/").find(From.Text[0])], Left,
                       evaluate(From.Parts[1]));
}

Value *Machine::read(const Operand &From, Kind As) {
  IntegerType *Ty = B.getIntNTy(widthOf(As));
  if (As == Kind::Pred && From.Is == Operand::Form::Unary && From.Text == "!")
    return B.CreateNot(read(From.Parts[0], As));
  if (From.Is == Operand::Form::Vector) {
    const size_t Count = From.Parts.size();
    if (!isPowerOf2_64(Count) || widthOf(As) < 8 * Count || widthOf(As) > 64 * Count)
      return fail("a vector in this PTX has the wrong number of members"),
             B.getIntN(widthOf(As), 0);
    const unsigned Width = widthOf(As) / Count;
    Value *Packed = ConstantInt::get(Ty, 0);
    for (const auto &[Index, Part] : enumerate(From.Parts))
      Packed =
          B.CreateOr(Packed, B.CreateShl(B.CreateZExt(read(Part, Kind(Log2_32(Width / 8))), Ty),
                                         Index * Width));
    return Packed;
  }
  if (std::optional<APFloat> Real = realOf(From)) {
    if (widthOf(As) != 32 && widthOf(As) != 64)
      fail("a floating-point literal in PTX needs an instruction of 32 or 64 bits");
    bool Inexact = false;
    if (const fltSemantics &Wanted =
            widthOf(As) == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
        &Wanted != &Real->getSemantics())
      Real->convert(Wanted, RoundingMode::NearestTiesToEven, &Inexact);
    return ConstantInt::get(Ty, Real->bitcastToAPInt().zextOrTrunc(widthOf(As)));
  }
  if (From.Is != Operand::Form::Name && isFloat(As))
    fail("a floating-point instruction in this PTX has an integer operand; write it as 1.0");
  return resized(readAsItIs(From), Ty, /*Signed=*/true);
}

void Machine::write(const Operand &To, Value *Bits, Kind As) {
  if (To.Is == Operand::Form::Vector) {
    const size_t Count = To.Parts.size();
    if (!isPowerOf2_64(Count) || widthOf(As) < 8 * Count || widthOf(As) > 64 * Count)
      return fail("a vector in this PTX has the wrong number of members");
    const unsigned Width = widthOf(As) / Count;
    for (const auto &[Index, Part] : enumerate(To.Parts))
      write(Part, B.CreateTrunc(B.CreateLShr(Bits, Index * Width), B.getIntNTy(Width)),
            Kind(Log2_32(Width / 8)));
    return;
  }
  const bool IsName = To.Is == Operand::Form::Name;
  if (IsName && To.Text == "_")
    return;
  AllocaInst *Register = IsName ? find(To.Text) : nullptr;
  if (!Register)
    return fail(
        "the result of a PTX instruction must go to a register that this function declares" +
        (IsName ? ", which '" + To.Text + "' is not" : Twine()));
  B.CreateStore(resized(Bits, Register->getAllocatedType(), isSigned(As)), Register);
}

void Machine::writeAsItIs(const Operand &To, Value *V) {
  write(To, To.Is == Operand::Form::Vector ? resized(V, B.getInt64Ty(), false) : V, Kind::B64);
}

Value *Machine::sharedOffset(Value *Pointer) { return B.CreatePtrToInt(Pointer, B.getInt32Ty()); }

Value *Machine::address(const Operand &From, bool InShared) {
  if (From.Is == Operand::Form::Address && From.Parts.size() == 1)
    return address(From.Parts[0], InShared);
  if (From.Is == Operand::Form::Binary && (From.Text == "+" || From.Text == "-")) {
    Value *Base = address(From.Parts[0], InShared);
    Value *Offset = evaluate(From.Parts[1]);
    return B.CreatePtrAdd(Base, From.Text == "-" ? B.CreateNeg(Offset) : Offset);
  }
  Value *Held = readAsItIs(From);
  if (Held->getType()->isPointerTy())
    return Held;
  if (InShared)
    return B.CreatePtrAdd(callBuiltin(B, Builtin::SharedWindow, B.getPtrTy()),
                          resized(Held, B.getInt32Ty(), false));
  if (!Held->getType()->isIntegerTy(64))
    fail("only an address in shared memory may have 32 bits in PTX; pass the pointer with \"l\"");
  return resized(Held, B.getPtrTy(), false);
}

} // namespace vkcc::ptx
