// A file as the elements of one type.
#pragma once

#include "mapping.hpp"

#include <memory>
#include <optional>

namespace vkcc::run {

/// `in:FILE`, `inout:FILE` or `raw:FILE`.
struct Source {
  std::string path;
  bool written_back = false;
  bool raw = false;

  static std::optional<Source> parse(const std::string &text);
};

class Input {
public:
  /// `bytes` are the file's. Refuses a format, a dtype or a shape that does not suit `element`.
  Input(Source source, std::shared_ptr<std::string> bytes, Element element);

  /// Null for a raw file.
  const NpyHeader *header() const { return header_ ? &*header_ : nullptr; }
  /// In the kernel's layout.
  std::string elements() const;
  /// Whether one buffer can serve both, which come from the same file.
  bool same_layout(const Input &other) const;
  /// The file with these elements in the place of its own. It uses up the file's bytes.
  std::string updated(std::string elements) const;

private:
  void refuse_other_formats() const;
  template <class Read> auto reading(const Read &read) const;

  Source source_;
  std::shared_ptr<std::string> bytes_;
  Element element_;
  std::optional<NpyHeader> header_;
  Mapping mapping_;
};

} // namespace vkcc::run
