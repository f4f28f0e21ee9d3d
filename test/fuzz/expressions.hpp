// Random expressions, which have no side effects.
#pragma once

#include "program.hpp"

namespace fuzz {

struct Type {
  enum Kind { signed_integer, unsigned_integer, floating } kind;
  unsigned bits;

  std::string name() const { return "iuf"[kind] + std::to_string(bits); }
  bool operator==(const Type &) const = default;
};

constexpr Type word{Type::unsigned_integer, 32};

/// Something that can be read and assigned. A `$` in `pattern` stands for an index below `count`.
struct Place {
  std::string pattern;
  Type type;
  unsigned count = 1;
  bool writable = true;
};

class Expressions {
public:
  Expressions(Choices &choices, Dialect dialect);

  /// The few types that this program uses.
  std::vector<Type> palette;
  /// What the function being written can reach. Its variables come first.
  std::vector<Place> places;
  /// Other conditions that it can test.
  std::vector<std::string> tests;

  std::string value(Type type, unsigned depth);
  std::string condition(unsigned depth);
  std::string below(unsigned count);
  std::string locate(const Place &place);
  std::string constant(Type type);
  std::string convert(const std::string &text, Type from, Type to);
  bool is_narrowed(Type type) const;

private:
  std::string read(Type type);
  std::string operand(Type type, unsigned depth);
  std::string integer_operation(Type type, unsigned depth);
  std::string bit_operation(Type type, unsigned depth);
  std::string bounded_operation(Type type, unsigned depth);
  std::string real_operation(Type type, unsigned depth);
  bool affordable(Type type);

  Choices &choices_;
  Dialect dialect_;
  unsigned costly_left_ = 2;
};

} // namespace fuzz
