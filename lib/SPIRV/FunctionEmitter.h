// Prints one legal, structured function as SPIR-V.
#pragma once

#include "IR/Access.h"
#include "SPIRV/Declarations.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace vkcc::spirv {

class FunctionEmitter {
public:
  using FunctionIds = DenseMap<const Function *, Id>;

  FunctionEmitter(ModuleBuilder &Out, Declarations &Decls, Program &P, const FunctionIds &Functions)
      : Out(Out), Decls(Decls), P(P), Functions(Functions) {}

  void emit(Function &F);

private:
  // EmitInstructions.cpp
  Id id(const Value *V);
  /// Emits the instruction that gives `I` its value.
  void define(const Instruction &I, Op Opcode, ArrayRef<Operand> Args);
  void defineGlsl(const Instruction &I, GLSLstd450 Which, ArrayRef<Value *> Args);
  void keepExact(const Instruction &I);
  void emitLine(const Instruction &I);
  /// These return false for what the passes should have removed.
  bool emitInstruction(Instruction &I);
  bool emitBinary(BinaryOperator &I);
  bool emitCompare(CmpInst &I);
  bool emitCast(CastInst &I);
  bool emitIntrinsic(IntrinsicInst &I);
  void emitPhi(PHINode &Phi);

  // EmitBuiltins.cpp
  bool emitBuiltin(CallInst &Call);
  void emitInput(CallInst &Call, spv::BuiltIn Which, std::optional<unsigned> Axis);
  void emitFence(CallInst &Call);
  void emitScan(CallInst &Call);
  void emitSubgroup(CallInst &Call, Op Opcode, const Requirement &Need);
  void require(const Requirement &Need) { Out.require(Out.currentFunction(), Need); }

  // EmitAccesses.cpp
  Id pointerTo(const Access &Where, Type *Stored);
  Id addressOf(const Access &Where, Type *Stored);
  void emitLoadOrStore(CallInst &Call, const Access &Where);
  void emitAtomic(CallInst &Call, const Access &Where);

  // EmitMatrices.cpp
  void emitMatrix(CallInst &Call);
  void emitMatrixAccess(CallInst &Call, const Access &Where);
  void emitMatrixProduct(CallInst &Call, MatrixKind Sum);
  void emitMatrixElement(CallInst &Call, MatrixKind Kind);
  void emitMatrixWord(CallInst &Call, MatrixKind Kind);
  /// Between an element and a word that holds its bits.
  Id toElement(MatrixKind Kind, Id Bits);
  Id fromElement(MatrixKind Kind, Id Element);

  // EmitSamples.cpp
  void emitSample(CallInst &Call);
  Id sampleTexel(const CallInst &Call);
  Id loadDescriptor(Id Ty, unsigned Binding, unsigned Count, const Value *Index);

  ModuleBuilder &Out;
  Declarations &Decls;
  Program &P;
  const FunctionIds &Functions;
  DenseMap<const Value *, Id> Ids;
  /// One for each type of matrix whose elements are indexed.
  MapVector<Type *, Id> MatrixVariables;
  /// The latest sample and all four of its channels, for the calls that want the others.
  std::pair<const CallInst *, Id> LastSample{};
  const DILocation *LastLine = nullptr;
  bool HasLocals = false;
};

} // namespace vkcc::spirv
