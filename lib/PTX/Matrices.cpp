// The instructions on matrices that a warp holds. Each calls a routine of Device/PtxMatrices.cpp.
#include "IR/Rewrite.h"
#include "PTX/Instructions.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace vkcc::ptx {
namespace {

struct Product {
  unsigned M, N, K;
  StringLiteral Name;
  std::array<StringLiteral, 4> Types;
};

constexpr Product Products[] = {
#define PRODUCT(M, N, K, D, A, B, C)                                                               \
  {M, N, K, "m" #M "n" #N "k" #K "_" #D "_" #A "_" #B "_" #C, {#D, #A, #B, #C}},
#include "PTX/Products.def"
};

Value *callRoutine(Machine &M, const Twine &Name, Type *Result, ArrayRef<Value *> Operands = {}) {
  const auto Types = map_to_vector(Operands, [](Value *Each) { return Each->getType(); });
  return M.B.CreateCall(
      M.P.M.getOrInsertFunction(("__vkcc_" + Name).str(), FunctionType::get(Result, Types, false)),
      Operands);
}

ArrayRef<Operand> registersOf(Machine &M, const Operand &Given, size_t Count) {
  const ArrayRef<Operand> Parts = Given.Is == Operand::Form::Vector ? ArrayRef(Given.Parts) : Given;
  if (Parts.size() == Count)
    return Parts;
  M.fail("a matrix in this PTX needs " + Twine(Count) + " registers");
  return {};
}

bool takeAll(Words &W, std::initializer_list<StringRef> Required) {
  return all_of(Required, [&](StringRef Word) { return !W.take({Word}).empty(); });
}

} // namespace

void lowerMatrixProduct(Machine &M, const Statement &S, Words &W) {
  const bool Clamps = !W.take({"satfinite"}).empty();
  W.take({"rn"});
  const bool ByRows = find(W.Left, "row") < find(W.Left, "col");
  const bool Known = takeAll(W, {"sync", "aligned", "row", "col"}) && ByRows;
  const auto *Form = find_if(
      Products, [Name = join(W.Left, "_")](const Product &Each) { return Each.Name == Name; });
  if (!Known || Form == std::end(Products) || (Clamps && Form->Types[0] != "s32"))
    return M.unsupported(S);
  W.Left.clear();
  if (Form->Types[0] == "f64")
    M.refuseNarrowing(S);
  if (!M.hasOperands(S, 4, 4))
    return;

  IRBuilderBase &B = M.B;
  const Kind Register = Form->Types[0] == "f64" ? Kind::F64 : Kind::B32;
  Type *Word = B.getIntNTy(widthOf(Register));
  const std::array Elements{Form->M * Form->N, Form->M * Form->K, Form->K * Form->N,
                            Form->M * Form->N};
  SmallVector<Value *> Arrays;
  SmallVector<ArrayRef<Operand>> Registers;
  for (const auto [Given, Count, Name] : zip(S.Operands, Elements, Form->Types)) {
    unsigned Bits = 0;
    to_integer(Name.drop_while(isAlpha), Bits);
    const unsigned Length = Count / 32 * Bits / widthOf(Register);
    Arrays.push_back(createLocal(M.F, ArrayType::get(Word, Length)));
    Registers.push_back(registersOf(M, Given, Length));
  }
  for (const auto [Array, Parts] : drop_begin(zip(Arrays, Registers)))
    for (const auto [Index, From] : enumerate(Parts))
      B.CreateStore(M.read(From, Register), B.CreateConstGEP1_64(Word, Array, Index));
  Arrays.push_back(B.getInt32(Clamps));
  callRoutine(M, "mma_" + Form->Name, B.getVoidTy(), Arrays);
  for (const auto [Index, To] : enumerate(Registers[0]))
    M.write(To, B.CreateLoad(Word, B.CreateConstGEP1_64(Word, Arrays[0], Index)), Register);
}

void lowerMatrixMove(Machine &M, const Statement &S, Words &W) {
  IRBuilderBase &B = M.B;
  Value *Transposes = B.getInt32(!W.take({"trans"}).empty());
  if (!takeAll(W, {"sync", "aligned", "m8n8", "b16"}))
    return M.unsupported(S);
  if (!M.hasOperands(S, 2, 2))
    return;
  if (S.opcode() == "movmatrix")
    return M.write(S.Operands[0],
                   callRoutine(M, "movmatrix", B.getInt32Ty(), M.read(S.Operands[1], Kind::B32)),
                   Kind::B32);

  const StringRef Count = W.take({"x1", "x2", "x4"});
  if (Count.empty())
    return M.unsupported(S);
  M.refuseNarrowing(S);
  const bool Loads = S.opcode() == "ldmatrix";
  Value *Offset = M.sharedOffset(
      M.address(S.Operands[Loads ? 1 : 0], !W.take({"shared", "shared::cta"}).empty()));
  callRoutine(M, "matrix_meet", B.getVoidTy());
  for (const auto [Index, Each] :
       enumerate(registersOf(M, S.Operands[Loads ? 0 : 1], Count[1] - '0')))
    if (Loads)
      M.write(Each,
              callRoutine(M, "ldmatrix", B.getInt32Ty(), {Offset, B.getInt32(Index), Transposes}),
              Kind::B32);
    else
      callRoutine(M, "stmatrix", B.getVoidTy(),
                  {Offset, B.getInt32(Index), Transposes, M.read(Each, Kind::B32)});
  callRoutine(M, "matrix_meet", B.getVoidTy());
}

} // namespace vkcc::ptx
