#include "module/addresses.hpp"

#include "module/instructions.hpp"

#include <set>
#include <utility>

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

/// Combines each address with a pair of words. `declare(define)` adds constants before the first
/// function, and `pair(define)` gives the words, at the start of each function.
template <class Declare, class Pair>
Words combine_addresses(const Words &words, spv::Op combine, std::optional<spv::Capability> needed,
                        Declare declare, Pair pair) {
  const std::vector<Instruction> all = instructions(words);
  const Declared types = declared_in(all);
  if (types.addresses.empty() || types.word_pair == 0)
    return words;

  Words out(words.begin(), words.begin() + header_words);
  const auto define = [&](spv::Op opcode, Words operands) {
    const bool is_pair = opcode == spv::OpCompositeConstruct || opcode == combine;
    operands.insert(operands.begin(),
                    {is_pair ? types.word_pair : types.word, out[id_bound_word]++});
    append(out, opcode, operands);
    return operands[1];
  };
  if (needed)
    append(out, spv::OpCapability, Words{*needed});

  bool declared = false;
  std::uint32_t operand = 0;
  for (const Instruction &instruction : all) {
    const std::uint32_t opcode = instruction.opcode();
    if (opcode == spv::OpFunction) {
      operand = 0;
      if (!std::exchange(declared, true))
        declare(define);
    }
    if (declared && operand == 0 && !opens_function(opcode))
      operand = define(spv::OpCompositeConstruct, pair(define));
    if (opcode == spv::OpBitcast && types.addresses.contains(instruction.operand(0))) {
      const std::uint32_t address = define(combine, {instruction.operand(2), operand});
      append(out, spv::OpBitcast, Words{instruction.operand(0), instruction.operand(1), address});
    } else {
      out.insert(out.end(), instruction.words.begin(), instruction.words.end());
    }
  }
  return out;
}

} // namespace

Words with_masked_loads(const Words &words) {
  std::uint32_t subgroup = 0, ones = 0, top_bit = 0;
  return combine_addresses(
      words, spv::OpBitwiseAnd, spv::CapabilityGroupNonUniformArithmetic,
      [&](auto define) {
        subgroup = define(spv::OpConstant, {spv::ScopeSubgroup});
        ones = define(spv::OpConstant, {UINT32_MAX});
        top_bit = define(spv::OpConstant, {1U << 31});
      },
      [&](auto define) {
        // The driver would fold a choice between two masks into an address that is a constant.
        const std::uint32_t sum = define(spv::OpGroupNonUniformIAdd,
                                         {subgroup, spv::GroupOperationExclusiveScan, top_bit});
        return Words{ones, define(spv::OpNot, {sum})};
      });
}

Words with_address_bias(const Words &words, std::uint64_t bias) {
  Words parts;
  return combine_addresses(
      words, spv::OpBitwiseOr, std::nullopt,
      [&](auto define) {
        for (const int shift : {0, 32})
          parts.push_back(define(spv::OpConstant, {static_cast<std::uint32_t>(bias >> shift)}));
      },
      [&](auto) { return parts; });
}

} // namespace vkcc::rt
