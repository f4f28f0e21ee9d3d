// The memory of a random program: records and arenas of bytes, in some of the address spaces. Each
// lane has its own, and reaches them through the pointers p, q and c, and a and b.
#pragma once

#include "expressions.hpp"

namespace fuzz {

class Memory {
public:
  Memory(Choices &choices, Expressions &expressions, Dialect dialect);

  bool exists() const { return has_records_ || has_arenas_; }
  /// The types Record and Slot, and a constant table.
  const std::string &definitions() const { return definitions_; }

  /// The pointers, as the last parameters of a function and as its arguments.
  std::string parameters() const;
  std::string arguments();

  /// Declares a function's objects and pointers, and tells the expressions about them.
  std::string enter(bool kernel);
  /// Moves a pointer, or copies or fills.
  std::string statement();
  /// Mixes the function's objects into h.
  std::string digest() const;

private:
  void define_record();
  std::string field(const std::string &name, std::string &first, std::string &second);
  void add_places();
  std::string aggregates(unsigned spaces);
  std::string any_of(const std::vector<std::string> &objects);
  std::string copy();

  Choices &choices_;
  Expressions &expressions_;
  Dialect dialect_;
  bool has_records_, has_arenas_;
  bool keeps_pointers_; ///< in private arrays
  unsigned spaces_;
  unsigned arena_size_;
  std::string definitions_;
  std::vector<Place> fields_;
  std::vector<std::string> records_, arenas_;
};

} // namespace fuzz
