#include "module/matrices.hpp"

#include "module/instructions.hpp"
#include "module/memory_model.hpp"

#include <vkcc/abi.h>

#include <algorithm>
#include <map>

namespace vkcc::rt {
namespace {

bool is_bfloat16(const Instruction &each) {
  return each.opcode() == spv::OpTypeInt && each.operand(1) == 16 && each.operand(2) == 1;
}

class Translator {
public:
  explicit Translator(const Words &words)
      : all_(instructions(words)), out_(words.begin(), words.begin() + header_words) {}

  Words run() && {
    for (const Instruction &each : all_) {
      note(each);
      translate(each);
    }
    return std::move(out_);
  }

private:
  void note(const Instruction &each) {
    constexpr std::string_view prefix = VKCC_MATRIX_PREFIX;
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(each.opcode()), &has_result, &has_type);
    if (has_type)
      types_[each.operand(1)] = each.operand(0);
    if (each.opcode() == spv::OpName && each.string(1).starts_with(prefix))
      names_[each.operand(0)] = each.string(1).substr(prefix.size());
    if (each.opcode() == spv::OpTypeInt && each.operand(1) == 32)
      word_ = each.operand(0);
    if (each.opcode() == spv::OpConstantTrue || each.opcode() == spv::OpConstantFalse)
      truths_[each.operand(1)] = each.opcode() == spv::OpConstantTrue;
  }

  void translate(const Instruction &each) {
    Words operands = each.operands();
    switch (each.opcode()) {
    case spv::OpCapability:
    case spv::OpExtension:
      return translate_need(each);
    case spv::OpTypeCooperativeMatrixNV:
      return translate_type(operands);
    case spv::OpCooperativeMatrixLoadNV:
      return translate_access(khr::op_load, operands, 3);
    case spv::OpCooperativeMatrixStoreNV:
      return translate_access(khr::op_store, operands, 2);
    case spv::OpCooperativeMatrixLengthNV:
      return append(out_, khr::op_length, operands);
    case spv::OpCooperativeMatrixMulAddNV:
      operands.push_back(is_signed(each.operand(2)) | is_signed(each.operand(3)) << 1 |
                         is_signed(each.operand(4)) * 0b1100);
      return append(out_, khr::op_product, operands);
    default:
      // The last operand is the encoding.
      return is_bfloat16(each) ? append(out_, spv::OpTypeFloat, Words{operands[0], 16, 0})
                               : append(out_, each.words);
    }
  }

  void translate_need(const Instruction &each) {
    const bool bfloat16 = std::ranges::any_of(all_, is_bfloat16);
    if (each.opcode() == spv::OpExtension && each.string(0) == "SPV_NV_cooperative_matrix") {
      append_extension(out_, "SPV_KHR_cooperative_matrix");
      if (bfloat16)
        append_extension(out_, "SPV_KHR_bfloat16");
    } else if (each.operand(0) == spv::CapabilityCooperativeMatrixNV) {
      for (const std::uint32_t capability : {khr::matrices, khr::bfloat16, khr::bfloat16_matrices})
        if (bfloat16 || capability == khr::matrices)
          append(out_, spv::OpCapability, Words{capability});
    } else {
      append(out_, each.words);
    }
  }

  /// 0, 1 and 2 serve as the three uses of a matrix, and as the two layouts.
  void translate_type(Words operands) {
    for (std::uint32_t value = numbers_.size(); value < 3; ++value) {
      numbers_.push_back(out_[id_bound_word]++);
      append(out_, spv::OpConstant, Words{word_, numbers_.back(), value});
    }
    const std::string_view name = names_[operands.at(0)];
    operands.push_back(numbers_[name.starts_with('a') ? 0 : name.starts_with('b') ? 1 : 2]);
    append(out_, khr::op_type, operands);
  }

  /// The layout comes before the stride, where `by columns` came after it.
  void translate_access(std::uint32_t opcode, Words operands, std::size_t stride) {
    operands.at(stride + 1) = numbers_.at(truths_.at(operands.at(stride + 1)));
    std::swap(operands[stride], operands[stride + 1]);
    append(out_, opcode, operands);
  }

  std::uint32_t is_signed(std::uint32_t matrix) {
    return names_[types_[matrix]].ends_with(".signed");
  }

  std::vector<Instruction> all_;
  Words out_;
  std::uint32_t word_ = 0;
  Words numbers_;
  std::map<std::uint32_t, std::uint32_t> types_;
  std::map<std::uint32_t, std::string_view> names_;
  std::map<std::uint32_t, bool> truths_;
};

} // namespace

Words with_khronos_matrices(const Words &words) {
  return with_vulkan_memory_model(Translator(words).run());
}

} // namespace vkcc::rt
