#include "Narrowing/State.h"

namespace vkcc {
namespace {

constexpr unsigned MaxSteps = 64;

std::string options(Widths Which, StringRef Policy) {
  SmallVector<std::string, 2> Named;
  if (Which & Float64)
    Named.push_back(("--float64=" + Policy).str());
  if (Which & Int64)
    Named.push_back(("--int64=" + Policy).str());
  return join(Named, " ");
}

const Function &kernelOf(const Value &At) {
  return isa<Function>(At) ? cast<Function>(At) : *cast<Instruction>(At).getFunction();
}

/// A complex number, or a pointer to a member function.
bool isPair(const StructType &Struct) {
  return Struct.getNumElements() == 2 && Struct.containsHomogeneousTypes() &&
         !Struct.getElementType(0)->isAggregateType();
}

} // namespace

Position Narrowing::objectAt(const GlobalVariable &Variable) const {
  if (const Shape *Declared = declaredShape(Variable, Table))
    return {Declared, 0};
  const auto Copied = CopiedTo.find(&Variable);
  return Copied != CopiedTo.end() ? Copied->second : Position{&shapeOf(Variable.getValueType()), 0};
}

bool Narrowing::isUntyped(const GEPOperator &GEP) const {
  Type *Ty = GEP.getSourceElementType();
  while (Ty->isArrayTy())
    Ty = Ty->getArrayElementType();
  const auto *Struct = dyn_cast<StructType>(Ty);
  return GEP.hasAllConstantIndices() && Struct && Struct->isLiteral() && !isPair(*Struct);
}

Position Narrowing::objectAt(const Value *Pointer) const {
  int64_t Offset = 0;
  for (unsigned Step = 0; Step != MaxSteps; ++Step) {
    if (const auto *Local = dyn_cast<AllocaInst>(Pointer))
      return {&shapeOf(Local->getAllocatedType()), Offset};
    if (const auto *Variable = dyn_cast<GlobalVariable>(Pointer))
      return objectAt(*Variable) + Offset;
    if (builtinOf(Pointer) == Builtin::MarkObject)
      return {&shapeOperand(*Pointer, 1),
              Offset + constantOperand<int64_t>(*cast<CallInst>(Pointer), 2)};
    if (builtinOf(Pointer) == Builtin::MarkCast)
      return {&shapeOperand(*Pointer, 2), Offset};
    if (const auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
      SmallMapVector<Value *, APInt, 4> Variable;
      APInt Constant(64, 0);
      GEP->collectOffset(P.M.getDataLayout(), 64, Variable, Constant);
      Offset += Constant.getSExtValue();
      Type *Ty = GEP->getSourceElementType();
      // Bytes lead to a base class, and so may leave a class that has nothing to narrow.
      if (!isUntyped(*GEP) && !(Ty->isIntegerTy(8) && Variable.empty()))
        return {&shapeOf(Ty), Offset};
      Pointer = GEP->getPointerOperand();
    } else if (const auto *Phi = dyn_cast<PHINode>(Pointer)) {
      // The loop that initializes an array, or the null test of a conversion to a base class.
      const auto *First = find_if_not(Phi->incoming_values(), IsaPred<ConstantData>);
      if (First == Phi->op_end())
        break;
      Pointer = *First;
    } else {
      break;
    }
  }
  return {};
}

void Narrowing::refuse(const Value &At, Widths Which, const Twine &What) {
  const std::string Message =
      (What + " under " + options(Which, "narrow") + "; use " + options(Which, "emulate")).str();
  const Cause Why = Which & Float64 ? Cause::Float64Width : Cause::Int64Width;
  Refused.insert(&kernelOf(At));
  if (const auto *I = dyn_cast<Instruction>(&At))
    P.Diags.error(*I, Message, Why);
  else
    P.Diags.error(kernelOf(At), Message, Why);
}

void Narrowing::refuseBytes(const Instruction &At, const Shape &Of) {
  refuse(At, narrowedIn(Of), "this depends on the bytes of '" + Of.Name + "', which change");
}

void Narrowing::changed(const Value &At, Widths Which, const Twine &What) const {
  const Function &Kernel = kernelOf(At);
  abi::Kernel &Info = P.info(Kernel);
  Info.narrowed_float64 |= (Which & Float64) != 0;
  Info.narrowed_int64 |= (Which & Int64) != 0;
  if (!P.Opts.RemarkNarrowing)
    return;
  const Instruction &Place = isa<Function>(At) ? Kernel.back().back() : cast<Instruction>(At);
  SourcePosition Where = userPosition(Place);
  if (const DISubprogram *Scope = Kernel.getSubprogram(); Scope && isa<Function>(At))
    Where = {Scope->getFilename().str(), Scope->getLine(), 1};
  P.Diags.add({Severity::Remark,
               Where,
               ("narrowed " + What + " [-Rnarrow]").str(),
               Info.name,
               Cause::Other,
               {}});
}

} // namespace vkcc
