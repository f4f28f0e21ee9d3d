#include "npy.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

namespace vkcc::run {
namespace {

constexpr std::size_t most_types = 1 << 18;
constexpr std::size_t most_axes = 64;
constexpr std::size_t longest_string = 1024;
constexpr int deepest_nesting = 32;

[[noreturn]] void damaged() { fail("its .npy header is damaged"); }

std::size_t times(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product >> 48 != 0)
    damaged();
  return product;
}

/// Reads the Python dictionary at the start of a file.
class HeaderParser {
public:
  HeaderParser(std::string_view text, bool latin1) : rest_(text), latin1_(latin1) {}

  NpyHeader parse() {
    std::optional<Type> item;
    std::optional<Shape> extents;
    std::optional<bool> fortran;
    expect("{");
    each_until("}", [&] {
      const std::string key = string();
      expect(":");
      if (key == "descr" && !item)
        item = dtype(0);
      else if (key == "shape" && !extents)
        extents = shape();
      else if (key != "fortran_order" || fortran)
        damaged();
      else if (fortran = accept("True"); !*fortran)
        expect("False");
    });
    skip_spaces();
    if (!item || !extents || !fortran || item->size == 0 || !rest_.empty())
      damaged();
    return {std::move(*item), std::move(*extents), *fortran};
  }

private:
  void skip_spaces() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token))
      return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token))
      damaged();
  }

  template <class Read> void each_until(std::string_view end, const Read &read) {
    while (!accept(end)) {
      read();
      if (!accept(","))
        return expect(end);
    }
  }

  /// In UTF-8. Escapes stay as they are, since no name in C++ needs one.
  std::string string() {
    accept("u"); // Python 2
    const unsigned char quote = accept("'") ? '\'' : accept("\"") ? '"' : 0;
    std::string text;
    for (bool escaped = false; quote != 0 && !rest_.empty() && text.size() < longest_string;) {
      const unsigned char letter = rest_.front();
      rest_.remove_prefix(1);
      if (letter == quote && !escaped)
        return text;
      escaped = letter == '\\' && !escaped;
      if (letter == 0)
        break;
      if (latin1_ && letter >= 0x80)
        text += {static_cast<char>(0xc0 | letter >> 6), static_cast<char>(letter & 0xbf)};
      else
        text += static_cast<char>(letter);
    }
    damaged();
  }

  static std::size_t number(std::string_view &text) {
    std::size_t value = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
    if (read.ec != std::errc())
      damaged();
    text.remove_prefix(read.ptr - text.data());
    return times(value, 1);
  }

  Shape shape() {
    Shape extents;
    expect("(");
    each_until(")", [&] {
      extents.push_back(number(rest_));
      accept("L"); // Python 2
      if (extents.size() > most_axes)
        damaged();
    });
    return extents;
  }

  /// Strings, dates and long doubles become bytes, so that a record may have such fields.
  static Type simple_dtype(std::string code) {
    if (code.find_first_of("<>|=") != 0)
      code = fmt::format("={}", code);
    const char letter = code[1];
    if (letter == 'O')
      fail("it holds Python objects; save an array of numbers");
    if (code.size() < 3 || std::string_view("biufcVSUMm").find(letter) == code.npos)
      fail("its dtype '{}' is unknown", code);
    std::string_view rest = std::string_view(code).substr(2);
    const std::size_t size = times(number(rest), letter == 'U' ? 4 : 1);
    if (!rest.empty() && letter != 'M' && letter != 'm')
      fail("its dtype '{}' is unknown", code);

    Type type{VKCC_TYPE_BYTES, size, code};
    type.big_endian = code[0] == '>' && size > 1 && letter != 'V' && letter != 'S';
    const bool is_word = size == 2 || size == 4 || size == 8;
    if (letter == 'b' && size == 1)
      type.kind = VKCC_TYPE_BOOL;
    else if ((letter == 'i' || letter == 'u') && (is_word || size == 1))
      type.kind = letter == 'i' ? VKCC_TYPE_SIGNED : VKCC_TYPE_UNSIGNED;
    else if (letter == 'f' && is_word)
      type.kind = VKCC_TYPE_FLOAT;
    else if (letter == 'c' && (size == 8 || size == 16))
      return {
          VKCC_TYPE_ARRAY, size, code, {simple_dtype(fmt::format("{}f{}", code[0], size / 2))}, 2};
    return type;
  }

  void count_type() {
    if (++types_ > most_types)
      fail("its dtype has too many fields");
  }

  /// `(name, dtype)` or `(name, dtype, shape)`, where the name may be `(title, name)`.
  Type field(int depth) {
    expect("(");
    const bool has_title = accept("(");
    std::string name = string();
    if (has_title) {
      expect(",");
      name = string();
      expect(")");
    }
    expect(",");
    Type type = dtype(depth);
    if (!accept(")")) {
      expect(",");
      for (Shape extents = shape(); !extents.empty(); extents.pop_back()) {
        count_type();
        type = array_of(std::move(type), extents.back());
      }
      expect(")");
    }
    type.field = std::move(name);
    return type;
  }

  Type dtype(int depth) {
    count_type();
    if (!accept("["))
      return simple_dtype(string());
    if (depth > deepest_nesting)
      damaged();
    Type record{VKCC_TYPE_RECORD, 0, "structured"};
    std::set<std::string> names;
    each_until("]", [&] {
      Type part = field(depth + 1);
      part.offset = record.size;
      record.size = times(record.size + part.size, 1);
      if (part.field.empty()) // padding
        return;
      if (!names.insert(part.field).second)
        fail("its dtype has two fields named '{}'", part.field);
      record.parts.push_back(std::move(part));
    });
    return record;
  }

  std::string_view rest_;
  bool latin1_;
  std::size_t types_ = 0;
};

std::string type_code(const Scalar &scalar) {
  const char letter = scalar.kind == VKCC_TYPE_BOOL     ? 'b'
                      : scalar.kind == VKCC_TYPE_SIGNED ? 'i'
                      : scalar.kind == VKCC_TYPE_FLOAT  ? 'f'
                                                        : 'u';
  // NumPy has no 128-bit integers. bfloat16 and pointers travel as their bits.
  return fmt::format("{}{}{}", scalar.size == 1 ? '|' : '<', scalar.size > 8 ? 'V' : letter,
                     scalar.size);
}

std::string fields_of(const Element &element, bool padded) {
  std::string fields;
  std::size_t end = 0;
  const auto pad = [&](std::size_t offset) {
    if (padded && offset > end)
      fields += fmt::format("('', '|V{}'), ", offset - end);
  };
  for (const Scalar &scalar : element.scalars) {
    pad(scalar.offset);
    fields += fmt::format("('{}', '{}'), ", field_name(scalar), type_code(scalar));
    end = scalar.offset + scalar.size;
  }
  pad(element.size);
  return fmt::format("[{}]", fields.substr(0, fields.size() - 2));
}

} // namespace

Type array_of(Type element, std::size_t count) {
  Type array{VKCC_TYPE_ARRAY, times(element.size, count)};
  array.parts.push_back(std::move(element));
  array.count = count;
  return array;
}

NpyHeader parse_npy(std::string_view file) {
  if (!file.starts_with(npy_magic) || file.size() < 12)
    fail("it is not a .npy file");
  const int version = static_cast<unsigned char>(file[6]);
  if (version < 1 || version > 3)
    fail("it has .npy version {}, and versions 1 to 3 can be read", version);
  const std::size_t start = version == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = start; i-- > 8;)
    length = length << 8 | static_cast<unsigned char>(file[i]);
  if (length > file.size() - start)
    damaged();

  NpyHeader header = HeaderParser(file.substr(start, length), version < 3).parse();
  header.data_offset = start + length;
  std::size_t promised = header.item.size;
  for (const std::size_t extent : header.shape)
    promised = times(promised, extent);
  if (promised != file.size() - header.data_offset)
    fail("it has {} bytes of data, but its header promises {}", file.size() - header.data_offset,
         promised);
  return header;
}

std::string field_name(const Scalar &scalar) {
  std::string name = scalar.name;
  std::ranges::replace_if(
      name, [](unsigned char c) { return c < ' ' || c == '\'' || c == '\\'; }, '_');
  return name;
}

std::string packed_dtype(const Element &element) {
  return element.alike() ? fmt::format("'{}'", type_code(element.scalars[0]))
                         : fields_of(element, false);
}

std::string npy_header(const Element &element, std::size_t count) {
  const std::size_t columns = element.uniform() ? element.scalars.size() : 1;
  std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},{}), }}",
                  element.uniform() ? packed_dtype(element) : fields_of(element, true), count,
                  columns > 1 ? fmt::format(" {}", columns) : "");
  // Version 2 has room for a long header, and version 3 is also in UTF-8.
  const bool ascii = std::ranges::all_of(header, [](unsigned char c) { return c < 0x80; });
  const char version = !ascii ? '\3' : header.size() > 65000 ? '\2' : '\1';
  const std::size_t start = version == 1 ? 10 : 12;
  header.resize((start + header.size() + 64) / 64 * 64 - start, ' ');
  header.back() = '\n';
  std::string prefix = std::string(npy_magic) + version + '\0';
  for (int shift = 0; prefix.size() < start; shift += 8)
    prefix += static_cast<char>(header.size() >> shift);
  return prefix + header;
}

} // namespace vkcc::run
