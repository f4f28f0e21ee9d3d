#include "input.hpp"

#include "advice.hpp"
#include "convert.hpp"
#include "disk.hpp"

namespace vkcc::run {

std::optional<Source> Source::parse(const std::string &text) {
  const std::size_t colon = text.find(':');
  const std::string word = text.substr(0, colon);
  if (colon == text.npos || (word != "in" && word != "inout" && word != "raw"))
    return std::nullopt;
  if (colon + 1 == text.size())
    fail("{} lacks its file", text);
  return Source{text.substr(colon + 1), word == "inout", word == "raw"};
}

template <class Read> auto Input::reading(const Read &read) const {
  try {
    return read();
  } catch (const NeedsCast &error) {
    fail("cannot read {}: {}{}", source_.path, error.what(),
         advise_cast(source_.path, header_->item, element_));
  } catch (const std::runtime_error &error) {
    fail("cannot read {}: {}", source_.path, error.what());
  }
}

Input::Input(Source source, std::shared_ptr<std::string> bytes, Element element)
    : source_(std::move(source)), bytes_(std::move(bytes)), element_(std::move(element)) {
  reading([&] {
    if (!source_.raw && !bytes_->starts_with(npy_magic))
      refuse_other_formats();
    std::size_t size = bytes_->size();
    if (!source_.raw && (bytes_->starts_with(npy_magic) || extension_of(source_.path) == ".npy")) {
      header_ = parse_npy(*bytes_);
      mapping_ = map_array(*header_, element_);
      size = (size - header_->data_offset) / mapping_.file_step * mapping_.buffer_step;
    }
    if (size % element_.size != 0)
      fail("its {} bytes are not a whole number of '{}', which has {}", size, element_.type.name,
           element_.size);
    if (source_.written_back)
      check_reversible(mapping_, element_);
  });
}

void Input::refuse_other_formats() const {
  const Format *named = format_by_name(source_.path);
  if (!named)
    named = format_by_name(follow_links(source_.path));
  const Format *format = named ? named : format_by_signature(*bytes_);
  // Text is what a buffer of bytes often holds.
  if (!format && element_.size > 1)
    format = format_of_text(*bytes_);
  if (format)
    fail("{} {}, not an array; raw:FILE takes its bytes as they are, or {}",
         named ? "its name says that it is" : "it looks like", format->what,
         advise_load(*format, source_.path, *bytes_, element_));
}

std::string Input::elements() const {
  return header_ ? reading([&] { return to_buffer(*bytes_, *header_, mapping_, element_); })
                 : *bytes_;
}

bool Input::same_layout(const Input &other) const {
  return header_.has_value() == other.header_.has_value() && mapping_ == other.mapping_;
}

std::string Input::updated(std::string elements) const {
  if (!header_)
    return elements;
  to_file(elements, *header_, mapping_, *bytes_);
  return std::move(*bytes_);
}

} // namespace vkcc::run
