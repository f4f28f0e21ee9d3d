// Makes modules by hand, with a checksum that is right.
#pragma once

#include "abi/reflection.hpp"

#include <vkcc/abi.h>

#include <cstring>

namespace vkcc::test {

using Words = std::vector<std::uint32_t>;

inline void append_string(Words &words, std::uint32_t id, const std::string &text) {
  constexpr std::uint32_t op_string = 7;
  const std::uint32_t size = text.size() / 4 + 3;
  words.insert(words.end(), {size << 16 | op_string, id});
  words.resize(words.size() + size - 2);
  std::memcpy(&words[words.size() - (size - 2)], text.data(), text.size());
}

/// The instructions use ids below `bound`.
inline Words seal(std::string_view reflection, const Words &instructions = {},
                  std::uint32_t bound = 1) {
  constexpr std::size_t piece = 60000;
  Words words{0x07230203, 0x10300, 0, bound + 1, 0};
  for (std::size_t at = 0; at < reflection.size(); at += piece)
    append_string(words, bound, VKCC_REFLECTION_PREFIX + std::string(reflection.substr(at, piece)));
  append_string(words, bound, VKCC_CHECKSUM_PREFIX + abi::checksum(words, instructions));
  words.insert(words.end(), instructions.begin(), instructions.end());
  return words;
}

} // namespace vkcc::test
