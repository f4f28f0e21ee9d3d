#include "spirv.hpp"

#include "error.hpp"

#include <vkcc/abi.h>

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cstring>
#include <optional>

namespace vkcc::rt {
namespace {

constexpr std::size_t header_words = 5;
constexpr std::uint32_t maximally_reconverges = 6023; // newer than Debian's headers

template <class... Parts> [[noreturn]] void reject(const Parts &...parts) {
  fail(VKCC_ERROR_INVALID_MODULE, parts...);
}

struct Instruction {
  std::span<const std::uint32_t> words;

  /// A spv::Op, unless the module is newer than our headers.
  std::uint32_t opcode() const { return words[0] & spv::OpCodeMask; }

  std::uint32_t operand(std::size_t index) const {
    if (index + 1 >= words.size())
      reject("it is damaged: an instruction is too short");
    return words[index + 1];
  }

  std::string_view string(std::size_t index) const {
    operand(index);
    const std::span rest = words.subspan(index + 1);
    const std::string_view bytes(reinterpret_cast<const char *>(rest.data()), rest.size_bytes());
    return bytes.substr(0, bytes.find('\0'));
  }

  std::optional<std::uint32_t> result() const {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(opcode()), &has_result, &has_type);
    return has_result ? std::optional(operand(has_type ? 1 : 0)) : std::nullopt;
  }
};

std::vector<Instruction> instructions(std::span<const std::uint32_t> words) {
  if (words.size() < header_words || words[0] != spv::MagicNumber)
    reject("it is not SPIR-V");
  std::vector<Instruction> all;
  for (words = words.subspan(header_words); !words.empty();) {
    const std::size_t size = words[0] >> spv::WordCountShift;
    if (size == 0 || size > words.size())
      reject("it is damaged or cut short");
    all.push_back({words.first(size)});
    words = words.subspan(size);
  }
  return all;
}

void append(Words &out, spv::Op opcode, std::span<const std::uint32_t> operands) {
  out.push_back((operands.size() + 1) << spv::WordCountShift | opcode);
  out.insert(out.end(), operands.begin(), operands.end());
}

void append_extension(Words &out, std::string_view name) {
  Words operands(name.size() / 4 + 1);
  std::memcpy(operands.data(), name.data(), name.size());
  append(out, spv::OpExtension, operands);
}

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

Words cut_kernel(std::span<const std::uint32_t> words, const abi::Kernel &kernel,
                 ExtraModes modes) {
  std::vector<Instruction> kept;
  std::vector<std::uint32_t> preserved_widths;
  std::optional<bool> keeping_function;
  for (const Instruction &instruction : instructions(words)) {
    if (instruction.opcode() == spv::OpFunction)
      keeping_function = owns(kernel, instruction.operand(1));
    if (!(keeping_function ? *keeping_function : belongs(instruction, kernel)))
      continue;
    kept.push_back(instruction);
    if (instruction.opcode() == spv::OpTypeFloat) {
      const std::uint32_t width = instruction.operand(1);
      if ((width == 32 && modes.preserve_float32) || (width == 64 && modes.preserve_float64))
        preserved_widths.push_back(width);
    }
  }

  Words out(words.begin(), words.begin() + header_words);
  if (!preserved_widths.empty())
    append(out, spv::OpCapability, Words{spv::CapabilitySignedZeroInfNanPreserve});
  bool past_capabilities = false;
  bool has_entry = false;
  for (const Instruction &instruction : kept) {
    if (!past_capabilities && instruction.opcode() != spv::OpCapability) {
      past_capabilities = true;
      if (!preserved_widths.empty())
        append_extension(out, "SPV_KHR_float_controls");
      if (modes.maximal_reconvergence)
        append_extension(out, "SPV_KHR_maximal_reconvergence");
    }
    out.insert(out.end(), instruction.words.begin(), instruction.words.end());
    if (instruction.opcode() != spv::OpEntryPoint)
      continue;
    if (instruction.string(2) != kernel.name || has_entry)
      reject("the module is damaged: the kernel's ids hold another entry point");
    has_entry = true;
    const std::uint32_t function = instruction.operand(1);
    for (const std::uint32_t width : preserved_widths)
      append(out, spv::OpExecutionMode,
             Words{function, spv::ExecutionModeSignedZeroInfNanPreserve, width});
    if (modes.maximal_reconvergence)
      append(out, spv::OpExecutionMode, Words{function, maximally_reconverges});
  }
  if (!has_entry)
    reject("the module is damaged: the kernel has no entry point");
  return out;
}

} // namespace vkcc::rt
