#include "module/masked_loads.hpp"

#include "module/instructions.hpp"

#include <set>

namespace vkcc::rt {
namespace {

/// What the module already declares; 0 for a type that it lacks.
struct Declared {
  std::set<std::uint32_t> addresses;
  std::uint32_t word = 0;
  std::uint32_t word_pair = 0;
};

Declared declared_in(const std::vector<Instruction> &all) {
  Declared types;
  for (const Instruction &type : all) {
    const std::uint32_t opcode = type.opcode();
    if (opcode == spv::OpTypePointer && type.operand(1) == spv::StorageClassPhysicalStorageBuffer)
      types.addresses.insert(type.operand(0));
    else if (opcode == spv::OpTypeInt && type.operand(1) == 32 && type.operand(2) == 0)
      types.word = type.operand(0);
    else if (opcode == spv::OpTypeVector && type.operand(1) == types.word && type.operand(2) == 2)
      types.word_pair = type.operand(0);
  }
  return types;
}

bool opens_function(std::uint32_t opcode) {
  return opcode == spv::OpFunction || opcode == spv::OpFunctionParameter ||
         opcode == spv::OpLabel || opcode == spv::OpVariable;
}

} // namespace

Words with_masked_loads(const Words &words) {
  const std::vector<Instruction> all = instructions(words);
  Declared types = declared_in(all);
  if (types.addresses.empty() || types.word_pair == 0)
    return words;

  Words out(words.begin(), words.begin() + header_words);
  const auto new_id = [&] { return out[id_bound_word]++; };
  const auto define = [&](spv::Op opcode, std::uint32_t type, Words operands) {
    operands.insert(operands.begin(), {type, new_id()});
    append(out, opcode, operands);
    return operands[1];
  };
  append(out, spv::OpCapability, Words{spv::CapabilityGroupNonUniformArithmetic});

  std::uint32_t subgroup = 0, ones = 0, top_bit = 0, mask = 0;
  for (const Instruction &instruction : all) {
    const std::uint32_t opcode = instruction.opcode();
    if (opcode == spv::OpFunction) {
      mask = 0;
      if (subgroup == 0) {
        subgroup = define(spv::OpConstant, types.word, {spv::ScopeSubgroup});
        ones = define(spv::OpConstant, types.word, {UINT32_MAX});
        top_bit = define(spv::OpConstant, types.word, {1U << 31});
      }
    }
    if (subgroup != 0 && mask == 0 && !opens_function(opcode)) {
      // The driver would fold a choice between two masks into an address that is a constant.
      const std::uint32_t sum = define(spv::OpGroupNonUniformIAdd, types.word,
                                       {subgroup, spv::GroupOperationExclusiveScan, top_bit});
      const std::uint32_t high = define(spv::OpNot, types.word, {sum});
      mask = define(spv::OpCompositeConstruct, types.word_pair, {ones, high});
    }
    if (opcode == spv::OpBitcast && types.addresses.contains(instruction.operand(0))) {
      const std::uint32_t address =
          define(spv::OpBitwiseAnd, types.word_pair, {instruction.operand(2), mask});
      append(out, spv::OpBitcast, Words{instruction.operand(0), instruction.operand(1), address});
    } else {
      out.insert(out.end(), instruction.words.begin(), instruction.words.end());
    }
  }
  return out;
}

} // namespace vkcc::rt
