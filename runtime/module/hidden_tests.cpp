#include "module/hidden_tests.hpp"

#include "module/instructions.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace vkcc::rt {
namespace {

bool is_between(std::uint32_t opcode, spv::Op first, spv::Op last) {
  return opcode >= first && opcode <= last;
}

/// Whether the result depends on nothing but the operands.
bool is_pure(std::uint32_t opcode) {
  return opcode == spv::OpExtInst ||
         is_between(opcode, spv::OpVectorExtractDynamic, spv::OpCopyObject) ||
         is_between(opcode, spv::OpConvertFToU, spv::OpBitCount);
}

/// The index of the word that names the operand to hide, or 0.
std::size_t tested_word(const Instruction &instruction) {
  const std::uint32_t opcode = instruction.opcode();
  if (opcode == spv::OpSwitch)
    return 1;
  const bool tests =
      opcode == spv::OpExtInst
          ? std::ranges::count(std::array<std::uint32_t, 5>{GLSLstd450UMin, GLSLstd450SMin,
                                                            GLSLstd450FindILsb, GLSLstd450FindSMsb,
                                                            GLSLstd450FindUMsb},
                               instruction.operand(3)) != 0
          : is_between(opcode, spv::OpIEqual, spv::OpSLessThanEqual) ||
                is_between(opcode, spv::OpUDiv, spv::OpSMod);
  return tests ? instruction.words.size() - 1 : 0;
}

/// Which operands to hide.
class Tests {
public:
  explicit Tests(std::span<const Instruction> all) {
    bool in_code = false;
    for (const Instruction &instruction : all) {
      const std::uint32_t opcode = instruction.opcode();
      in_code |= opcode == spv::OpFunction;
      if (opcode == spv::OpTypeInt && instruction.operand(1) >= 32) {
        integers_.insert(instruction.operand(0));
        if (instruction.operand(1) == 32)
          word = instruction.operand(0);
      }
      const std::optional<std::uint32_t> result = instruction.result();
      if (!result || *result == instruction.operand(0))
        continue;
      types_[*result] = instruction.operand(0);
      if (in_code && (!is_pure(opcode) || any_varies(instruction.words.subspan(3))))
        varying_.insert(*result);
    }
  }

  /// The type of the operand that `instruction` must have hidden, or 0.
  std::uint32_t hidden_type(const Instruction &instruction) const {
    const std::size_t index = tested_word(instruction);
    if (index == 0)
      return 0;
    // A division tests only its divisor, and is much faster by a constant.
    const bool divides = is_between(instruction.opcode(), spv::OpUDiv, spv::OpSMod);
    const auto type = types_.find(instruction.words[index]);
    return type != types_.end() && integers_.contains(type->second) &&
                   varying_.contains(divides || index == 1 ? instruction.words[index]
                                                           : instruction.operand(1))
               ? type->second
               : 0;
  }

  std::uint32_t word = 0;

private:
  bool any_varies(std::span<const std::uint32_t> ids) const {
    return std::ranges::any_of(ids, [&](std::uint32_t id) { return varying_.contains(id); });
  }

  std::set<std::uint32_t> integers_, varying_;
  std::map<std::uint32_t, std::uint32_t> types_;
};

} // namespace

Words with_hidden_tests(const Words &words) {
  const std::vector<Instruction> all = instructions(words);
  const Tests tests(all);
  if (std::ranges::none_of(all, [&](const Instruction &each) { return tests.hidden_type(each); }))
    return words;

  Words out(words.begin(), words.begin() + header_words);
  const auto define = [&](spv::Op opcode, std::uint32_t type, Words operands) {
    operands.insert(operands.begin(), {type, out[id_bound_word]++});
    append(out, opcode, operands);
    return operands[1];
  };
  append(out, spv::OpCapability, Words{spv::CapabilityGroupNonUniformArithmetic});

  std::uint32_t subgroup = 0, zero = 0;
  for (auto at = all.begin(); at != all.end(); ++at) {
    const std::uint32_t opcode = at->opcode();
    if (opcode == spv::OpFunction) {
      zero = 0;
      if (subgroup == 0)
        subgroup = define(spv::OpConstant, tests.word, {spv::ScopeSubgroup});
    }
    if (subgroup != 0 && zero == 0 && !opens_function(opcode)) {
      // The first lane's sum is zero.
      const std::uint32_t sum = define(spv::OpGroupNonUniformIAdd, tests.word,
                                       {subgroup, spv::GroupOperationExclusiveScan, subgroup});
      zero = define(spv::OpGroupNonUniformUMin, tests.word,
                    {subgroup, spv::GroupOperationReduce, sum});
    }
    // Nothing may come between a merge and its switch.
    const Instruction *merge =
        opcode == spv::OpSelectionMerge && at + 1 != all.end() ? &*at++ : nullptr;
    Words edited(at->words.begin(), at->words.end());
    if (const std::uint32_t type = tests.hidden_type(*at)) {
      std::uint32_t &operand = edited[tested_word(*at)];
      operand =
          define(spv::OpBitwiseXor, type,
                 {operand, type == tests.word ? zero : define(spv::OpUConvert, type, {zero})});
    }
    if (merge)
      append(out, merge->words);
    append(out, edited);
  }
  return out;
}

} // namespace vkcc::rt
