// The SPIR-V types, constants and variables that stand for LLVM's.
#pragma once

#include "IR/Access.h"
#include "IR/Matrices.h"
#include "IR/Program.h"
#include "SPIRV/ModuleBuilder.h"

namespace vkcc::spirv {

constexpr Requirement Addresses{spv::Capability::PhysicalStorageBufferAddresses, "addresses",
                                "SPV_KHR_physical_storage_buffer"};
constexpr Requirement SubgroupBasic{spv::Capability::GroupNonUniform, "subgroup-basic"};

/// What integers of 8 or 16 bits need anywhere but in a buffer.
constexpr Requirement smallArithmetic(unsigned Bits) {
  return Bits == 8 ? Requirement{spv::Capability::Int8, "int8"}
                   : Requirement{spv::Capability::Int16, "int16"};
}

spv::StorageClass storageClassOf(const GlobalVariable &Variable);

class Declarations {
public:
  Declarations(ModuleBuilder &Out, Program &P) : Out(Out), P(P) {}

  Id type(Type *Ty);
  Id localType(const GlobalVariable &Local);
  Id wordType(unsigned Count = 1);
  Id matrixType(MatrixKind Kind);
  Id elementType(MatrixKind Kind);
  Id pointerType(spv::StorageClass Class, Id Pointee);
  /// The device address of a block that holds an array. If `Stride` is larger than an element, the
  /// array is one of rows, since Metal has no arrays with gaps.
  Id addressType(Type *Element, unsigned Stride, Sharing Shared);

  /// An undefined value becomes zero.
  Id constant(const Constant &C);
  Id word(Operand Value);
  Id specConstant(unsigned Number, unsigned Default);
  Id workgroupSize();

  /// Any variable but a private one, which belongs to its function.
  Id variable(const GlobalVariable &Variable, Sharing Shared);
  Id input(spv::BuiltIn Which, unsigned Words);
  /// A block that holds an array of `Words` words.
  Id pushConstants(unsigned Words);

private:
  Id scalarType(Op Opcode, ArrayRef<Operand> Args, std::optional<Requirement> Need);
  Id blockType(Id Member, Sharing Shared);
  Id bufferType(Type *Element, unsigned Stride, Sharing Shared);
  Id invocations();
  Id dynamicArrayType(const ArrayType &Static);
  Id specOp(Op Opcode, ArrayRef<Operand> Args, Id Result = Id::None);

  ModuleBuilder &Out;
  Program &P;
  DenseMap<const void *, Id> Known;
  std::map<Id, Id> AddressTypes;
};

} // namespace vkcc::spirv
