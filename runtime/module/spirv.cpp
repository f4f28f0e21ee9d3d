#include "module/spirv.hpp"

#include "module/instructions.hpp"

#include <vkcc/abi.h>

#include <algorithm>
#include <optional>
#include <utility>

namespace vkcc::rt {
namespace {

bool owns(const abi::Kernel &kernel, std::uint32_t id) {
  const auto range =
      std::ranges::partition_point(kernel.ids, [&](const auto &ids) { return ids[1] < id; });
  return range != kernel.ids.end() && (*range)[0] <= id;
}

/// For an instruction outside functions.
bool belongs(const Instruction &instruction, const abi::Kernel &kernel) {
  switch (instruction.opcode()) {
  case spv::OpMemoryModel:
    return true;
  case spv::OpCapability:
    return std::ranges::count(kernel.capabilities, instruction.operand(0)) != 0;
  case spv::OpExtension:
    return std::ranges::count(kernel.extensions, instruction.string(0)) != 0;
  case spv::OpEntryPoint:
    return owns(kernel, instruction.operand(1));
  case spv::OpExecutionMode:
  case spv::OpExecutionModeId:
  case spv::OpName:
  case spv::OpMemberName:
  case spv::OpDecorate:
  case spv::OpDecorateId:
  case spv::OpMemberDecorate:
  case spv::OpTypeForwardPointer:
    return owns(kernel, instruction.operand(0));
  case spv::OpString:
    // The checksum does not cover its own id.
    return owns(kernel, instruction.operand(0)) &&
           !instruction.string(1).starts_with(VKCC_CHECKSUM_PREFIX);
  default:
    const auto result = instruction.result();
    return result && owns(kernel, *result);
  }
}

} // namespace

abi::Reflection read_reflection(std::span<const std::uint32_t> words) {
  constexpr std::string_view reflection_prefix = VKCC_REFLECTION_PREFIX;
  constexpr std::string_view checksum_prefix = VKCC_CHECKSUM_PREFIX;
  std::string json;
  bool intact = false;
  bool summed = false;
  for (const Instruction &instruction : instructions(words)) {
    if (instruction.opcode() != spv::OpString)
      continue;
    const std::string_view string = instruction.string(1);
    if (string.starts_with(reflection_prefix)) {
      json += string.substr(reflection_prefix.size());
    } else if (string.starts_with(checksum_prefix) && !summed) {
      const std::size_t at = instruction.words.data() - words.data();
      summed = true;
      intact = string.substr(checksum_prefix.size()) ==
               abi::checksum(words.first(at), words.subspan(at + instruction.words.size()));
    }
  }
  if (json.empty() && !summed)
    reject("it has no reflection: vkcc did not make it, or another tool stripped it");
  auto parsed = abi::from_json_text(json);
  // A newer version is named first, since it may sum differently.
  if (const auto *problem = std::get_if<std::string>(&parsed))
    reject(*problem);
  if (!intact)
    reject("it is damaged: its checksum is wrong");
  return std::get<abi::Reflection>(std::move(parsed));
}

std::string entry_name(const abi::Kernel &kernel) {
  constexpr std::size_t longest = 255;
  return kernel.name.size() <= longest ? kernel.name : "main";
}

Words cut_kernel(std::span<const std::uint32_t> words, const abi::Kernel &kernel) {
  Words out(words.begin(), words.begin() + header_words);
  std::optional<bool> keeping_function;
  bool has_entry = false;
  for (const Instruction &instruction : instructions(words)) {
    if (instruction.opcode() == spv::OpFunction)
      keeping_function = owns(kernel, instruction.operand(1));
    if (!(keeping_function ? *keeping_function : belongs(instruction, kernel)))
      continue;
    if (instruction.opcode() != spv::OpEntryPoint) {
      out.insert(out.end(), instruction.words.begin(), instruction.words.end());
      continue;
    }
    if (instruction.string(2) != kernel.name || std::exchange(has_entry, true))
      reject("the module is damaged: the kernel's ids hold another entry point");
    const std::string name = entry_name(kernel);
    Words operands{instruction.operand(0), instruction.operand(1)};
    operands.resize(2 + name.size() / 4 + 1);
    std::memcpy(&operands[2], name.data(), name.size());
    for (std::size_t i = 3 + kernel.name.size() / 4 + 1; i < instruction.words.size(); ++i)
      operands.push_back(instruction.words[i]);
    append(out, spv::OpEntryPoint, operands);
  }
  if (!has_entry)
    reject("the module is damaged: the kernel has no entry point");
  return out;
}

Words with_flat_workgroup(std::span<const std::uint32_t> words, std::uint32_t invocations) {
  Words out(words.begin(), words.begin() + header_words);
  std::uint32_t word = 0, size = 0;
  for (const Instruction &each : instructions(words)) {
    if (each.opcode() == spv::OpDecorate && each.operand(1) == spv::DecorationBuiltIn &&
        each.operand(2) == spv::BuiltInWorkgroupSize)
      size = each.operand(0);
    if (each.opcode() == spv::OpTypeInt && each.operand(1) == 32)
      word = each.operand(0);
    if (each.opcode() != spv::OpSpecConstantComposite || each.operand(1) != size) {
      out.insert(out.end(), each.words.begin(), each.words.end());
      continue;
    }
    const std::uint32_t length = out[id_bound_word]++, one = out[id_bound_word]++;
    append(out, spv::OpConstant, Words{word, length, invocations});
    append(out, spv::OpConstant, Words{word, one, 1});
    append(out, spv::OpConstantComposite, Words{each.operand(0), size, length, one, one});
  }
  return out;
}

} // namespace vkcc::rt
