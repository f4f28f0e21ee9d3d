#include "npy.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace vkcc::run {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t most_scalars = 1 << 16;
constexpr int deepest_nesting = 32;

[[noreturn]] void damaged() { fail("its .npy header is damaged"); }

std::size_t times(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product >> 48 != 0)
    damaged();
  return product;
}

std::string type_code(const Scalar &scalar) {
  const char letter = scalar.kind == VKCC_TYPE_BOOL     ? 'b'
                      : scalar.kind == VKCC_TYPE_SIGNED ? 'i'
                      : scalar.kind == VKCC_TYPE_FLOAT  ? 'f'
                                                        : 'u';
  // NumPy has no 128-bit integers. bfloat16 and pointers travel as their bits.
  return fmt::format("{}{}{}", scalar.size == 1 ? '|' : '<', scalar.size > 8 ? 'V' : letter,
                     scalar.size);
}

/// Reads the Python dictionary at the start of a file.
class Header {
public:
  explicit Header(std::string_view text) : rest_(text) {
    bool has_shape = false;
    bool fortran = false;
    std::size_t long_axes = 0;
    expect("{");
    each_until("}", [&] {
      const std::string_view key = string();
      expect(":");
      if (key == "descr") {
        item = dtype(0);
      } else if (key == "shape") {
        count = shape(long_axes);
        has_shape = true;
      } else if (key != "fortran_order") {
        damaged();
      } else if (fortran = accept("True"); !fortran) {
        expect("False");
      }
    });
    if (!has_shape || item.size == 0)
      damaged();
    if (fortran && long_axes > 1)
      fail("it is in Fortran order; save numpy.ascontiguousarray of it");
  }

  Element item;
  std::size_t count = 0;

private:
  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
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

  std::string_view string() {
    const char quote = accept("'") ? '\'' : accept("\"") ? '"' : 0;
    const std::size_t end = rest_.find(quote);
    if (quote == 0 || end == rest_.npos)
      damaged();
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  static std::size_t number(std::string_view &text) {
    std::size_t value = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), value);
    if (read.ec != std::errc())
      damaged();
    text.remove_prefix(read.ptr - text.data());
    return times(value, 1);
  }

  std::size_t shape(std::size_t &long_axes) {
    std::size_t product = 1;
    expect("(");
    each_until(")", [&] {
      const std::size_t extent = number(rest_);
      long_axes += extent > 1;
      product = times(product, extent);
    });
    return product;
  }

  static Element simple_dtype(std::string_view code) {
    Element type{std::string(code), 0, {}};
    const std::size_t letter =
        code.size() < 3 ? code.npos : std::string_view("biufcV").find(code[1]);
    if (letter == code.npos)
      fail("its dtype '{}' is not a number", code);
    if (code[0] == '>')
      fail("it is big-endian; save it as little-endian");
    code.remove_prefix(2);
    type.size = number(code);
    constexpr std::array kinds{VKCC_TYPE_BOOL, VKCC_TYPE_SIGNED, VKCC_TYPE_UNSIGNED,
                               VKCC_TYPE_FLOAT};
    if (letter < kinds.size())
      type.scalars = {{kinds[letter], type.size, 0}};
    else if (type.name[1] == 'c')
      type.scalars = {{VKCC_TYPE_FLOAT, type.size / 2, 0},
                      {VKCC_TYPE_FLOAT, type.size / 2, type.size / 2}};
    return type;
  }

  Element dtype(int depth) {
    if (!accept("["))
      return simple_dtype(string());
    if (depth > deepest_nesting)
      damaged();
    Element record{"structured", 0, {}};
    each_until("]", [&] {
      expect("(");
      string();
      expect(",");
      const Element field = dtype(depth + 1);
      std::size_t axes = 0;
      const std::size_t repeats = accept(",") ? shape(axes) : 1;
      expect(")");
      if (record.scalars.size() + times(field.scalars.size(), repeats) > most_scalars)
        fail("its dtype has over {} fields", most_scalars);
      for (std::size_t i = 0; i < repeats && !field.scalars.empty(); ++i)
        for (const Scalar &scalar : field.scalars)
          record.scalars.push_back(
              {scalar.kind, scalar.size, record.size + i * field.size + scalar.offset});
      record.size = times(record.size + times(field.size, repeats), 1);
    });
    return record;
  }

  std::string_view rest_;
};

bool suits(const Element &given, const Element &wanted) {
  // The bytes of a char buffer may have either sign.
  const auto same = [](const Scalar &a, const Scalar &b) {
    return type_code(a) == type_code(b) ||
           (a.size == 1 && b.size == 1 && a.kind != VKCC_TYPE_BOOL && b.kind != VKCC_TYPE_BOOL);
  };
  if (wanted.opaque())
    return true;
  if (given.uniform() && wanted.uniform())
    return same(given.scalars[0], wanted.scalars[0]);
  return given.size == wanted.size &&
         (given.scalars.empty() || std::ranges::all_of(wanted.scalars, [&](const Scalar &scalar) {
            const auto found = std::ranges::find(given.scalars, scalar.offset, &Scalar::offset);
            return scalar.kind == VKCC_TYPE_BYTES || scalar.size > 8 ||
                   (found != given.scalars.end() && same(*found, scalar));
          }));
}

std::string dtype_of(const Element &element) {
  if (element.uniform())
    return fmt::format("'{}'", type_code(element.scalars[0]));
  std::string fields;
  std::size_t end = 0;
  const auto pad = [&](std::size_t offset) {
    if (offset > end)
      fields += fmt::format("('', '|V{}'), ", offset - end);
  };
  for (const Scalar &scalar : element.scalars) {
    pad(scalar.offset);
    std::string name = scalar.name;
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' ' || c == '\'' || c == '\\'; }, '_');
    fields += fmt::format("('{}', '{}'), ", name, type_code(scalar));
    end = scalar.offset + scalar.size;
  }
  pad(element.size);
  return fmt::format("[{}]", fields.substr(0, fields.size() - 2));
}

} // namespace

std::size_t check_npy(std::string_view file, const Element &element) {
  if (!file.starts_with(magic) || file.size() < 12)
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

  const Header header(file.substr(start, length));
  const std::size_t promised = times(header.count, header.item.size);
  if (promised != file.size() - start - length)
    fail("it has {} bytes of data, but its header promises {}", file.size() - start - length,
         promised);
  if (!suits(header.item, element))
    fail("its dtype is {}, but '{}' needs {}", header.item.name, element.name, dtype_of(element));
  return start + length;
}

std::string npy_header(const Element &element, std::size_t count) {
  const std::size_t columns = element.uniform() ? element.scalars.size() : 1;
  std::string header =
      fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},{}), }}", dtype_of(element),
                  count, columns > 1 ? fmt::format(" {}", columns) : "");
  // Version 2 has room for a long header, and version 3 is also in UTF-8.
  const bool ascii = std::ranges::all_of(header, [](unsigned char c) { return c < 0x80; });
  const char version = !ascii ? '\3' : header.size() > 65000 ? '\2' : '\1';
  const std::size_t start = version == 1 ? 10 : 12;
  header.resize((start + header.size() + 64) / 64 * 64 - start, ' ');
  header.back() = '\n';
  std::string prefix = std::string(magic) + version + '\0';
  for (int shift = 0; prefix.size() < start; shift += 8)
    prefix += static_cast<char>(header.size() >> shift);
  return prefix + header;
}

} // namespace vkcc::run
