// The random choices that make a program, and the means to leave parts of it out.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <set>
#include <string>
#include <string_view>

namespace fuzz {

/// The numbers of the parts that the reducer has left out of a program.
using Pruned = std::set<unsigned>;

struct Text : std::string {
  Text(std::string text) : std::string(std::move(text)) {}
  Text(const char *text) : std::string(text) {}
  Text(unsigned number) : std::string(std::to_string(number)) {}
};

/// Replaces each `$` with the next value, and each `@` with the first. The braces round the values
/// fix the order in which they are generated, so a seed means the same under every compiler.
inline std::string fill(std::string_view pattern, std::initializer_list<Text> values) {
  std::string text;
  const Text *next = values.begin() + (pattern.find('@') != std::string_view::npos ? 1 : 0);
  for (const char letter : pattern) {
    if (letter == '$')
      text += *next++;
    else if (letter == '@')
      text += *values.begin();
    else
      text += letter;
  }
  return text;
}

class Choices {
public:
  Choices(std::uint64_t seed, const Pruned &pruned) : engine_(seed), pruned_(pruned) {}

  std::uint64_t bits() { return engine_(); }
  unsigned below(std::size_t count) { return static_cast<unsigned>(bits() % count); }
  unsigned between(unsigned low, unsigned high) { return low + below(high - low + 1); }
  bool percent(unsigned chance) { return below(100) < chance; }
  template <class Range> auto pick(const Range &range) { return range[below(std::size(range))]; }
  const char *one_of(std::initializer_list<const char *> all) {
    return all.begin()[below(all.size())];
  }

  /// What `make` returns, or `simple` if this part is pruned. `make` runs either way, so that
  /// pruning one part changes no other.
  template <class T, class Make> T part(const T &simple, Make make) {
    const unsigned number = parts_++;
    T full = make();
    return pruned_.contains(number) ? simple : full;
  }
  unsigned parts() const { return parts_; }

private:
  std::mt19937_64 engine_;
  const Pruned &pruned_;
  unsigned parts_ = 0;
};

} // namespace fuzz
