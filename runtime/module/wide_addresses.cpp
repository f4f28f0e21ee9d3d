#include "module/wide_addresses.hpp"

#include "module/instructions.hpp"

#include <vkcc/abi.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <unordered_map>

namespace vkcc::rt {
namespace {

using Id = std::uint32_t;

class Widener {
public:
  Widener(const Words &words, bool interior)
      : all_(instructions(words)), out_(words.begin(), words.begin() + header_words),
        interior_(interior) {
    for (const Instruction &each : all_)
      learn(each);
  }

  Words run() {
    const bool declared = long_ != 0;
    if (!declared)
      append(declarations_, spv::OpTypeInt, Words{long_ = out_[id_bound_word]++, 64, 0});
    const auto first_function = std::ranges::find(all_, spv::OpFunction, &Instruction::opcode);
    for (const Instruction &each : std::span(first_function, all_.end()))
      if (!redo_sum(each) && !redo_access(each))
        append(code_, each.words);
    if (!declared)
      append(out_, spv::OpCapability, Words{spv::CapabilityInt64});
    for (const Instruction &each : std::span(all_.begin(), first_function))
      append(out_, each.words);
    append(out_, declarations_);
    append(out_, code_);
    return std::move(out_);
  }

private:
  void learn(const Instruction &each) {
    if (const auto id = each.result())
      definitions_.emplace(*id, &each);
    if (each.opcode() == spv::OpName && each.string(1) == VKCC_ADDRESS_NAME)
      sum_function_ = each.operand(0);
    if (each.opcode() == spv::OpName && each.string(1) == VKCC_NEIGHBOUR_NAME)
      neighbours_.insert(each.operand(0));
    if (each.opcode() == spv::OpDecorate && each.operand(1) == spv::DecorationArrayStride)
      strides_[each.operand(0)] = each.operand(2);
    if (each.opcode() == spv::OpTypeInt && each.operand(1) == 64)
      long_ = each.operand(0);
  }

  /// The last two operands of what defines `id`, if it has that opcode.
  std::optional<std::array<Id, 2>> parts(Id id, spv::Op opcode) const {
    const auto found = definitions_.find(id);
    if (found == definitions_.end() || found->second->opcode() != opcode ||
        found->second->words.size() < 3)
      return std::nullopt;
    const auto last = found->second->words.last<2>();
    return std::array{last[0], last[1]};
  }

  std::optional<std::uint32_t> value_of(Id id) const {
    const auto constant = parts(id, spv::OpConstant);
    return constant ? std::optional((*constant)[1]) : std::nullopt;
  }

  Id emit(spv::Op opcode, Id type, Words operands) {
    operands.insert(operands.begin(), {type, out_[id_bound_word]++});
    append(code_, opcode, operands);
    return operands[1];
  }

  Id scaled(Id word, std::uint32_t factor) {
    Id &constant = factors_[factor];
    if (constant == 0)
      append(declarations_, spv::OpConstant,
             Words{long_, constant = out_[id_bound_word]++, factor, 0});
    return emit(spv::OpIMul, long_, {emit(spv::OpSConvert, long_, {word}), constant});
  }

  /// A pair of words as one integer, in the form that it was split from if that can be seen.
  Id joined(Id pair_type, std::array<Id, 2> words) {
    const auto [low, high] = words;
    if (const auto from = parts(low, spv::OpCompositeExtract);
        from && (*from)[1] == 0 && wholes_.contains((*from)[0]) &&
        parts(high, spv::OpCompositeExtract) == std::array<Id, 2>{(*from)[0], 1})
      return wholes_[(*from)[0]];
    if (const auto shifted = parts(high, spv::OpShiftRightArithmetic)) {
      const Id word = (*shifted)[0];
      const std::uint32_t by = value_of((*shifted)[1]).value_or(0);
      const auto product = parts(low, spv::OpIMul);
      if (by == 31 && low == word)
        return scaled(word, 1);
      if (by > 1 && by < 32 && product && (*product)[0] == word &&
          value_of((*product)[1]) == 1U << (32 - by))
        return scaled(word, 1U << (32 - by));
    }
    return emit(spv::OpBitcast, long_, {emit(spv::OpCompositeConstruct, pair_type, {low, high})});
  }

  bool redo_sum(const Instruction &each) {
    if (each.opcode() != spv::OpFunctionCall || each.operand(2) != sum_function_)
      return false;
    const Id base = joined(each.operand(0), {each.operand(3), each.operand(4)});
    const Id offset = joined(each.operand(0), {each.operand(5), each.operand(6)});
    const Id sum = emit(spv::OpIAdd, long_, {base, offset});
    wholes_[each.operand(1)] = sum;
    append(code_, spv::OpBitcast, Words{each.operand(0), each.operand(1), sum});
    return true;
  }

  /// Of the array in the block that `pointer_type` points to, or 0.
  std::uint32_t stride_in(Id pointer_type) const {
    const auto pointer = parts(pointer_type, spv::OpTypePointer);
    const auto block = pointer ? parts((*pointer)[1], spv::OpTypeStruct) : std::nullopt;
    const auto stride = block ? strides_.find((*block)[1]) : strides_.end();
    return stride == strides_.end() ? 0 : stride->second;
  }

  bool redo_access(const Instruction &each) {
    if (each.opcode() != spv::OpAccessChain || !parts(each.operand(2), spv::OpBitcast))
      return false;
    const Instruction &cast = *definitions_.at(each.operand(2));
    const std::uint32_t stride = stride_in(cast.operand(0));
    const Id pair = cast.operand(2);
    Id index = each.operand(4);
    const auto words = parts(pair, spv::OpCompositeConstruct);
    if (stride == 0 || !words)
      return false;

    // A negative index borrows from the high word, where a signed product needs nothing.
    const auto high = parts((*words)[1], spv::OpIAdd), lessened = parts(index, spv::OpISub);
    const auto borrowed = lessened ? parts((*lessened)[1], spv::OpShiftLeftLogical) : std::nullopt;
    const bool borrows = high && borrowed && (*borrowed)[0] == (*high)[1];
    if (borrows)
      index = (*lessened)[0];
    const auto sum = neighbours_.contains(index) ? parts(index, spv::OpIAdd) : std::nullopt;
    const auto extracted = parts((*words)[0], spv::OpCompositeExtract);
    if (!sum && !(borrows && (interior_ || !parts((*high)[1], spv::OpIMul))) &&
        !(extracted && wholes_.contains((*extracted)[0])))
      return false;

    Id address = joined(definitions_.at(pair)->operand(0),
                        {(*words)[0], borrows ? (*high)[0] : (*words)[1]});
    address = emit(spv::OpIAdd, long_, {address, scaled(sum ? (*sum)[0] : index, stride)});
    if (sum)
      address = emit(spv::OpIAdd, long_, {address, scaled((*sum)[1], stride)});
    Words operands = each.operands();
    operands[2] = emit(spv::OpConvertUToPtr, cast.operand(0), {address});
    operands[4] = operands[3];
    append(code_, spv::OpAccessChain, operands);
    return true;
  }

  const std::vector<Instruction> all_;
  Words out_;
  const bool interior_;
  std::unordered_map<Id, const Instruction *> definitions_;
  Id sum_function_ = 0;
  std::set<Id> neighbours_;
  std::map<Id, std::uint32_t> strides_;
  Id long_ = 0;
  Words declarations_, code_;
  std::map<std::uint32_t, Id> factors_;
  /// For each pair of words that is now cast from a 64-bit sum.
  std::map<Id, Id> wholes_;
};

} // namespace

Words with_wide_addresses(const Words &words, bool interior) {
  return Widener(words, interior).run();
}

} // namespace vkcc::rt
