// Reads and writes the instructions of a SPIR-V module.
#pragma once

#include "module/spirv.hpp"
#include "support/error.hpp"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.hpp>

#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace vkcc::rt {

constexpr std::size_t header_words = 5;
constexpr std::size_t id_bound_word = 3;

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

  Words operands() const { return {words.begin() + 1, words.end()}; }

  std::optional<std::uint32_t> result() const {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(static_cast<spv::Op>(opcode()), &has_result, &has_type);
    return has_result ? std::optional(operand(has_type ? 1 : 0)) : std::nullopt;
  }
};

inline std::vector<Instruction> instructions(std::span<const std::uint32_t> words) {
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

/// Whether such an instruction comes before the first one that a function runs.
inline bool opens_function(std::uint32_t opcode) {
  return opcode == spv::OpFunction || opcode == spv::OpFunctionParameter ||
         opcode == spv::OpLabel || opcode == spv::OpVariable;
}

inline void append(Words &out, std::uint32_t opcode, std::span<const std::uint32_t> operands) {
  out.push_back((operands.size() + 1) << spv::WordCountShift | opcode);
  out.insert(out.end(), operands.begin(), operands.end());
}

inline void append(Words &out, std::span<const std::uint32_t> words) {
  out.insert(out.end(), words.begin(), words.end());
}

/// With its terminating zero.
inline Words string_words(std::string_view string) {
  Words words(string.size() / 4 + 1);
  std::memcpy(words.data(), string.data(), string.size());
  return words;
}

inline void append_extension(Words &out, std::string_view name) {
  append(out, spv::OpExtension, string_words(name));
}

} // namespace vkcc::rt
