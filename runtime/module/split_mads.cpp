#include "module/split_mads.hpp"

#include "module/instructions.hpp"

#include <vkcc/abi.h>

#include <array>
#include <map>
#include <set>

namespace vkcc::rt {
namespace {

// SPV_KHR_float_controls2 is newer than Debian's headers.
constexpr std::uint32_t float_controls2_capability = 6029;
constexpr std::uint32_t fast_math_default = 6028;
constexpr std::uint32_t allow_contract = 0x10000;

/// What goes into each section of the module.
struct Additions {
  Words declarations;
  Words modes;
  Words decorations;
  Words constants;
};

std::vector<std::uint32_t> mads_in(std::span<const Instruction> all) {
  std::set<std::uint32_t> named; // A kernel may have that name too.
  std::vector<std::uint32_t> mads;
  for (const Instruction &instruction : all)
    if (instruction.opcode() == spv::OpName && instruction.string(1) == VKCC_MAD_NAME)
      named.insert(instruction.operand(0));
    else if (instruction.opcode() == spv::OpExtInst && named.contains(instruction.operand(1)))
      mads.push_back(instruction.operand(1));
  return mads;
}

void forbid_fast_math(std::span<const Instruction> all, std::uint32_t &next_id, Additions &to) {
  append(to.declarations, spv::OpCapability, Words{float_controls2_capability});
  append_extension(to.declarations, "SPV_KHR_float_controls2");
  const std::uint32_t none = next_id++;
  std::uint32_t entry = 0;
  for (const Instruction &instruction : all) {
    if (instruction.opcode() == spv::OpEntryPoint)
      entry = instruction.operand(1);
    else if (instruction.opcode() == spv::OpTypeFloat)
      append(to.modes, spv::OpExecutionModeId,
             Words{entry, fast_math_default, instruction.operand(0), none});
    else if (instruction.opcode() == spv::OpTypeInt && instruction.operand(1) == 32 &&
             to.constants.empty())
      append(to.constants, spv::OpConstant, Words{instruction.operand(0), none, 0});
  }
}

/// The driver makes a difference of a sum that has a negation in it, and fuses no difference. It
/// does not see one in a flip of the sign bit.
class HiddenNegations {
public:
  HiddenNegations(std::span<const Instruction> all, Words &out, Additions &to) : out_(out) {
    for (const Instruction &instruction : all)
      if (instruction.opcode() == spv::OpFNegate)
        negated_[instruction.operand(1)] = instruction.operand(2);
      else if (instruction.opcode() == spv::OpTypeInt && instruction.operand(1) == 32)
        word_ = instruction.operand(0);
    append(to.constants, spv::OpConstant, Words{word_, sign_ = out[id_bound_word]++, 1U << 31});
  }

  /// `value`, or the same by a flip if it is a negation.
  std::uint32_t operator()(std::uint32_t type, std::uint32_t value) {
    if (!negated_.contains(value))
      return value;
    const std::uint32_t bits = out_[id_bound_word];
    out_[id_bound_word] += 3;
    append(out_, spv::OpBitcast, Words{word_, bits, negated_[value]});
    append(out_, spv::OpBitwiseXor, Words{word_, bits + 1, bits, sign_});
    append(out_, spv::OpBitcast, Words{type, bits + 2, bits + 1});
    return bits + 2;
  }

private:
  Words &out_;
  std::map<std::uint32_t, std::uint32_t> negated_;
  std::uint32_t word_ = 0, sign_ = 0;
};

} // namespace

bool has_mads(const Words &words) { return !mads_in(instructions(words)).empty(); }

Words with_split_mads(const Words &words, bool float_controls2) {
  const std::vector<Instruction> all = instructions(words);
  Words out(words.begin(), words.begin() + header_words);
  Additions additions;
  if (float_controls2)
    forbid_fast_math(all, out[id_bound_word], additions);
  HiddenNegations hidden(all, out, additions);

  std::map<std::uint32_t, std::uint32_t> products; // by the id of the sum
  for (const std::uint32_t sum : mads_in(all)) {
    const std::uint32_t product = products[sum] = out[id_bound_word]++;
    if (!float_controls2)
      append(additions.decorations, spv::OpDecorate, Words{product, spv::DecorationNoContraction});
    else
      for (const std::uint32_t id : {product, sum})
        append(additions.decorations, spv::OpDecorate,
               Words{id, spv::DecorationFPFastMathMode, allow_contract});
  }

  const auto add = [&](Words &section) {
    out.insert(out.end(), section.begin(), section.end());
    section.clear();
  };
  for (const Instruction &instruction : all) {
    const std::uint32_t opcode = instruction.opcode();
    if (opcode != spv::OpCapability)
      add(additions.declarations);
    if (opcode == spv::OpDecorate)
      add(additions.decorations);
    if (opcode == spv::OpFunction)
      add(additions.constants);
    if (opcode == spv::OpExtInst && products.contains(instruction.operand(1))) {
      const std::uint32_t type = instruction.operand(0), sum = instruction.operand(1);
      const std::array operands{hidden(type, instruction.operand(4)),
                                hidden(type, instruction.operand(5)),
                                hidden(type, instruction.operand(6))};
      append(out, spv::OpFMul, Words{type, products[sum], operands[0], operands[1]});
      append(out, spv::OpFAdd, Words{type, sum, products[sum], operands[2]});
    } else if (!float_controls2 || opcode != spv::OpDecorate ||
               instruction.operand(1) != spv::DecorationNoContraction) {
      out.insert(out.end(), instruction.words.begin(), instruction.words.end());
    }
    if (opcode == spv::OpEntryPoint)
      add(additions.modes);
  }
  return out;
}

} // namespace vkcc::rt
