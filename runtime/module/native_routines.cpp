#include "module/native_routines.hpp"

#include "module/instructions.hpp"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <map>
#include <utility>

namespace vkcc::rt {
namespace {

enum class Routine : std::uint8_t { widen, round, arithmetic, fma, dot };

struct Substitute {
  std::string_view name;
  Routine routine;
  bool NativeRoutines::*needs;
  spv::Op opcode = spv::OpNop;
};

/// Halves and bytes are passed as their bits, in words.
constexpr std::array substitutes{
    Substitute{"__vkcc_f16_to_f32", Routine::widen, &NativeRoutines::halves},
    Substitute{"__vkcc_f16_from_f32", Routine::round, &NativeRoutines::halves},
    Substitute{"__vkcc_f16x2_add", Routine::arithmetic, &NativeRoutines::halves, spv::OpFAdd},
    Substitute{"__vkcc_f16x2_mul", Routine::arithmetic, &NativeRoutines::halves, spv::OpFMul},
    Substitute{"__vkcc_f16x2_fma", Routine::fma, &NativeRoutines::half_fma},
    Substitute{"__vkcc_dot4_signed", Routine::dot, &NativeRoutines::dot_products, spv::OpSDot},
    Substitute{"__vkcc_dot4_unsigned", Routine::dot, &NativeRoutines::dot_products, spv::OpUDot},
    Substitute{"__vkcc_dot4_mixed", Routine::dot, &NativeRoutines::dot_products, spv::OpSUDot}};

class Replacer {
public:
  Replacer(const Words &words, const NativeRoutines &has)
      : all_(instructions(words)), head_(words.begin(), words.begin() + header_words) {
    for (const Instruction &each : all_)
      note(each, has);
  }

  bool has_work() const { return !routines_.empty(); }

  Words run() && {
    const auto dots = std::ranges::count_if(
        routines_, [](const auto &each) { return each.second->routine == Routine::dot; });
    if (dots != 0)
      declare_dot_products();
    if (dots != std::ssize(routines_))
      declare_halves();
    // The routines themselves stay, for the driver to drop.
    for (auto each = std::ranges::find(all_, spv::OpFunction, &Instruction::opcode);
         each != all_.end(); ++each)
      if (each->opcode() == spv::OpFunctionCall && routines_.contains(each->operand(2)))
        replace(*each);
      else
        append(functions_, each->words);

    for (const Instruction &each : all_) {
      if (each.opcode() == spv::OpFunction)
        break;
      if (each.opcode() != spv::OpCapability)
        append(head_, std::exchange(extension_, {}));
      if (each.opcode() == spv::OpMemoryModel)
        append(head_, import_);
      if (each.opcode() == spv::OpDecorate)
        append(head_, std::exchange(decorations_, {}));
      append(head_, each.words);
    }
    append(head_, declarations_);
    append(head_, functions_);
    return std::move(head_);
  }

private:
  void note(const Instruction &each, const NativeRoutines &has) {
    const std::uint32_t opcode = each.opcode();
    if (opcode == spv::OpName)
      if (const auto *row = std::ranges::find(substitutes, each.string(1), &Substitute::name);
          row != substitutes.end() && has.*row->needs)
        routines_[each.operand(0)] = row;
    if (opcode == spv::OpExtInstImport && each.string(1) == "GLSL.std.450")
      glsl_ = each.operand(0);
    if (opcode == spv::OpTypeFloat && each.operand(1) == 16)
      half_ = each.operand(0);
    if (opcode == spv::OpTypeVector && each.operand(1) == half_ && each.operand(2) == 2)
      pair_ = each.operand(0);
  }

  std::uint32_t new_id() { return head_[id_bound_word]++; }

  void declare_dot_products() {
    append(head_, spv::OpCapability, Words{spv::CapabilityDotProduct});
    append(head_, spv::OpCapability, Words{spv::CapabilityDotProductInput4x8BitPacked});
    append_extension(extension_, "SPV_KHR_integer_dot_product");
  }

  void declare_halves() {
    append(head_, spv::OpCapability, Words{spv::CapabilityFloat16});
    if (glsl_ == 0) {
      Words operands{glsl_ = new_id()};
      append(operands, string_words("GLSL.std.450"));
      append(import_, spv::OpExtInstImport, operands);
    }
    if (half_ == 0)
      append(declarations_, spv::OpTypeFloat, Words{half_ = new_id(), 16});
    if (pair_ == 0)
      append(declarations_, spv::OpTypeVector, Words{pair_ = new_id(), half_, 2});
    append(declarations_, spv::OpConstant, Words{half_, zero_ = new_id(), 0});
  }

  std::uint32_t define(spv::Op opcode, std::uint32_t type, Words operands) {
    operands.insert(operands.begin(), {type, new_id()});
    append(functions_, opcode, operands);
    return operands[1];
  }

  /// NVIDIA's driver drops a rounding whose result is widened again. So the result passes through
  /// a minimum with the float's own bits, which are never the smaller.
  void round(const Instruction &call) {
    const std::uint32_t word = call.operand(0), single = call.operand(3);
    const std::uint32_t pair =
        define(spv::OpCompositeConstruct, pair_, {define(spv::OpFConvert, half_, {single}), zero_});
    append(functions_, spv::OpExtInst,
           Words{word, call.operand(1), glsl_, GLSLstd450UMin, define(spv::OpBitcast, word, {pair}),
                 define(spv::OpBitcast, word, {single})});
  }

  void replace(const Instruction &call) {
    const auto pair = [&](std::size_t index) {
      return define(spv::OpBitcast, pair_, {call.operand(3 + index)});
    };
    const Substitute &row = *routines_.at(call.operand(2));
    const Routine which = row.routine;
    if (which == Routine::dot)
      return append(functions_, row.opcode,
                    Words{call.operand(0), call.operand(1), call.operand(3), call.operand(4),
                          spv::PackedVectorFormatPackedVectorFormat4x8Bit});
    if (which == Routine::round)
      return round(call);
    std::uint32_t value = 0;
    if (which == Routine::widen) {
      value = define(spv::OpCompositeExtract, half_, {pair(0), 0});
    } else {
      value = which == Routine::fma
                  ? define(spv::OpExtInst, pair_, {glsl_, GLSLstd450Fma, pair(0), pair(1), pair(2)})
                  : define(row.opcode, pair_, {pair(0), pair(1)});
      append(decorations_, spv::OpDecorate, Words{value, spv::DecorationNoContraction});
    }
    append(functions_, which == Routine::widen ? spv::OpFConvert : spv::OpBitcast,
           Words{call.operand(0), call.operand(1), value});
  }

  std::vector<Instruction> all_;
  std::map<std::uint32_t, const Substitute *> routines_;
  std::uint32_t glsl_ = 0, half_ = 0, pair_ = 0, zero_ = 0;
  Words head_, extension_, import_, decorations_, declarations_, functions_;
};

} // namespace

Words with_native_routines(const Words &words, const NativeRoutines &has) {
  Replacer replacer(words, has);
  return replacer.has_work() ? std::move(replacer).run() : words;
}

} // namespace vkcc::rt
