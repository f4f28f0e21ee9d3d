#include "module/memory_model.hpp"

#include "module/instructions.hpp"
#include "module/matrices.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

namespace vkcc::rt {
namespace {

struct Facts {
  std::uint32_t word = 0;
  std::map<std::uint32_t, std::uint32_t> constants;
  /// The blocks, pointer types and pointers of the memory that invocations share.
  std::set<std::uint32_t> shared;
};

bool marks_sharing(const Instruction &each) {
  return each.opcode() == spv::OpMemberDecorate &&
         (each.operand(2) == spv::DecorationCoherent || each.operand(2) == spv::DecorationVolatile);
}

Facts facts_of(std::span<const Instruction> all) {
  Facts known;
  const auto inherit = [&](std::uint32_t id, std::uint32_t from) {
    if (known.shared.contains(from))
      known.shared.insert(id);
  };
  for (const Instruction &each : all) {
    const std::uint32_t opcode = each.opcode();
    if (marks_sharing(each) ||
        (opcode == spv::OpTypePointer && each.operand(1) == spv::StorageClassWorkgroup))
      known.shared.insert(each.operand(0));
    else if (opcode == spv::OpTypePointer)
      inherit(each.operand(0), each.operand(2));
    else if (opcode == spv::OpVariable || opcode == spv::OpBitcast)
      inherit(each.operand(1), each.operand(0));
    else if (opcode == spv::OpAccessChain)
      inherit(each.operand(1), each.operand(2));
    else if (opcode == spv::OpTypeInt && each.operand(1) == 32)
      known.word = each.operand(0);
    else if (opcode == spv::OpConstant)
      known.constants[each.operand(1)] = each.operand(2);
  }
  return known;
}

/// Where an access has its pointer and its memory operands.
struct AccessForm {
  std::uint32_t opcode;
  std::size_t pointer;
  std::size_t mask;
};

constexpr std::array access_forms{AccessForm{spv::OpLoad, 2, 3}, AccessForm{spv::OpStore, 0, 2},
                                  AccessForm{khr::op_load, 2, 5}, AccessForm{khr::op_store, 0, 4}};

} // namespace

Words with_vulkan_memory_model(const Words &words) {
  const std::vector<Instruction> all = instructions(words);
  const Facts known = facts_of(all);
  Words out(words.begin(), words.begin() + header_words);
  Words constants;
  Words functions;
  const auto constant = [&](std::uint32_t value) {
    append(constants, spv::OpConstant, Words{known.word, out[id_bound_word], value});
    return out[id_bound_word]++;
  };

  append(out, spv::OpCapability, Words{spv::CapabilityVulkanMemoryModel});
  append(out, spv::OpCapability, Words{spv::CapabilityVulkanMemoryModelDeviceScope});
  bool extended = false;
  for (const Instruction &each : all) {
    const std::uint32_t opcode = each.opcode();
    Words operands = each.operands();
    const auto *form = std::ranges::find(access_forms, opcode, &AccessForm::opcode);
    if (opcode != spv::OpCapability && !std::exchange(extended, true))
      append_extension(out, "SPV_KHR_vulkan_memory_model");
    if (opcode == spv::OpMemoryModel) {
      operands.at(1) = spv::MemoryModelVulkan;
    } else if (opcode == spv::OpControlBarrier || opcode == spv::OpMemoryBarrier) {
      operands.back() =
          constant(known.constants.at(operands.back()) | spv::MemorySemanticsMakeAvailableMask |
                   spv::MemorySemanticsMakeVisibleMask);
    } else if (form != access_forms.end() && known.shared.contains(each.operand(form->pointer))) {
      operands.resize(std::max(operands.size(), form->mask + 1));
      operands[form->mask] |= spv::MemoryAccessNonPrivatePointerMask;
      if (operands[form->mask] & spv::MemoryAccessVolatileMask) {
        operands[form->mask] |= form->pointer == 0 ? spv::MemoryAccessMakePointerAvailableMask
                                                   : spv::MemoryAccessMakePointerVisibleMask;
        operands.push_back(constant(spv::ScopeDevice));
      }
    }
    if (!marks_sharing(each))
      append(opcode == spv::OpFunction || !functions.empty() ? functions : out, opcode, operands);
  }
  append(out, constants);
  append(out, functions);
  return out;
}

} // namespace vkcc::rt
