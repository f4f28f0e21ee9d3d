#include "module/execution_modes.hpp"

#include "module/instructions.hpp"

#include <algorithm>
#include <utility>

namespace vkcc::rt {
namespace {

constexpr std::uint32_t maximally_reconverges = 6023; // newer than Debian's headers

struct Control {
  bool FloatModes::*wanted;
  spv::Capability capability;
  spv::ExecutionMode mode;
};

constexpr std::array controls{Control{&FloatModes::special_values,
                                      spv::CapabilitySignedZeroInfNanPreserve,
                                      spv::ExecutionModeSignedZeroInfNanPreserve},
                              Control{&FloatModes::denormals, spv::CapabilityDenormPreserve,
                                      spv::ExecutionModeDenormPreserve},
                              Control{&FloatModes::nearest_even, spv::CapabilityRoundingModeRTE,
                                      spv::ExecutionModeRoundingModeRTE}};

std::vector<std::uint32_t> float_widths(std::span<const Instruction> all) {
  std::vector<std::uint32_t> widths;
  for (const Instruction &instruction : all)
    if (instruction.opcode() == spv::OpTypeFloat)
      widths.push_back(instruction.operand(1));
  return widths;
}

} // namespace

ExecutionModes offered_float_modes(const Context &context) {
  const VkPhysicalDeviceFloatControlsProperties &has = context.float_controls;
  const bool denormals = context.features.contains("denormals");
  // Halves aside, NVIDIA rounds to nearest unasked. Asking makes its division slow, and stops it
  // from fusing.
  const bool rounding = context.driver_id != VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  return {
      {has.shaderSignedZeroInfNanPreserveFloat16 != 0, denormals && has.shaderDenormPreserveFloat16,
       has.shaderRoundingModeRTEFloat16 != 0},
      {has.shaderSignedZeroInfNanPreserveFloat32 != 0, denormals && has.shaderDenormPreserveFloat32,
       rounding && has.shaderRoundingModeRTEFloat32},
      {has.shaderSignedZeroInfNanPreserveFloat64 != 0, denormals && has.shaderDenormPreserveFloat64,
       rounding && has.shaderRoundingModeRTEFloat64}};
}

bool may_keep_denormals_unadvertised(const Context &context) {
  return context.driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY &&
         context.features.contains("denormals") && context.features.contains("float-controls");
}

bool uses_floats(std::span<const std::uint32_t> words) {
  return !float_widths(instructions(words)).empty();
}

Words with_modes(std::span<const std::uint32_t> words, const ExecutionModes &modes) {
  const std::vector<Instruction> all = instructions(words);
  const auto entry = std::ranges::find(all, spv::OpEntryPoint, &Instruction::opcode);
  Words declarations;
  Words chosen;
  for (const std::vector<std::uint32_t> widths = float_widths(all);
       const Control &control : controls) {
    const std::size_t before = chosen.size();
    for (const std::uint32_t width : widths)
      if ((width == 64   ? modes.float64
           : width == 32 ? modes.float32
                         : modes.float16).*
          control.wanted)
        append(chosen, spv::OpExecutionMode, Words{entry->operand(1), control.mode, width});
    if (chosen.size() != before)
      append(declarations, spv::OpCapability, Words{control.capability});
  }
  if (!chosen.empty())
    append_extension(declarations, "SPV_KHR_float_controls");
  if (modes.maximal_reconvergence) {
    append_extension(declarations, "SPV_KHR_maximal_reconvergence");
    append(chosen, spv::OpExecutionMode, Words{entry->operand(1), maximally_reconverges});
  }

  Words out(words.begin(), words.begin() + header_words);
  const auto add = [&](std::span<const std::uint32_t> more) {
    out.insert(out.end(), more.begin(), more.end());
  };
  for (const Instruction &instruction : all) {
    if (instruction.opcode() != spv::OpCapability)
      add(std::exchange(declarations, {}));
    add(instruction.words);
    if (&instruction == &*entry)
      add(chosen);
  }
  return out;
}

} // namespace vkcc::rt
