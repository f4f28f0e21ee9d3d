#include "mapping.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace vkcc::run {
namespace {

constexpr std::size_t most_swaps = 1 << 18;

/// NumPy's letter for a dtype, such as `f` or `V`; zero for a subarray or a record.
char letter_of(const Type &dtype) {
  return dtype.kind == VKCC_TYPE_RECORD || dtype.name.empty() ? '\0' : dtype.name[1];
}

const Type &innermost(const Type &type) {
  const Type *inner = &type;
  while (inner->kind == VKCC_TYPE_ARRAY)
    inner = inner->parts.data();
  return *inner;
}

Shape axes_of(const Type &type) {
  Shape axes;
  for (const Type *inner = &type; inner->kind == VKCC_TYPE_ARRAY; inner = inner->parts.data())
    axes.push_back(inner->count);
  return axes;
}

Shape squeezed(Shape shape) {
  std::erase(shape, 1);
  return shape;
}

std::string as_tuple(const Shape &shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string describe_dtype(const Type &dtype) {
  Shape axes;
  const Type *inner = &dtype;
  for (; inner->name.empty(); inner = inner->parts.data())
    axes.push_back(inner->count);
  return axes.empty() ? inner->name : fmt::format("{} of shape {}", inner->name, as_tuple(axes));
}

/// Looks through structs of one field, such as std::array.
const Type &unwrapped(const Type &type) {
  const Type *inner = &type;
  while (inner->kind == VKCC_TYPE_RECORD && inner->parts.size() == 1)
    inner = inner->parts.data();
  return *inner;
}

/// The shape of a kernel's type as a plain array: (2, 3) for a struct of two `float3`.
Shape natural_shape(const Type &type) {
  if (type.parts.empty())
    return {};
  Shape shape = natural_shape(type.parts[0]);
  for (std::size_t i = 1; i < type.parts.size(); ++i)
    if (natural_shape(type.parts[i]) != shape)
      return {flatten(type).scalars.size()};
  shape.insert(shape.begin(), type.kind == VKCC_TYPE_ARRAY ? type.count : type.parts.size());
  return squeezed(shape);
}

/// Whether a block of numbers with these axes is one `wanted`, which has `count` scalars.
bool fills(const Type &block, const Type &wanted, std::size_t count) {
  if (block.size != innermost(block).size * count)
    return false;
  const Shape axes = squeezed(axes_of(block)), natural = natural_shape(wanted);
  return axes.size() <= 1 || axes == natural ||
         (natural.size() == 1 && unwrapped(wanted).kind == VKCC_TYPE_ARRAY);
}

/// The reflection names a base class's field after the class.
bool is_base_or_anonymous(const Type &field) {
  if (field.kind != VKCC_TYPE_RECORD)
    return false;
  const std::string scoped = "::" + field.name;
  return field.field.empty() || scoped.ends_with("::" + field.field) ||
         scoped.find("::" + field.field + "<") != scoped.npos;
}

Link link_number(const Type &number, std::size_t from, const Scalar &scalar, std::size_t to) {
  Link link{{number.kind, number.size, from}, {scalar.kind, scalar.size, to}, number.big_endian};
  if (scalar.kind == VKCC_TYPE_POINTER || scalar.kind == VKCC_TYPE_BYTES)
    link.buffer.kind = VKCC_TYPE_UNSIGNED;
  const bool is_bits = scalar.kind == VKCC_TYPE_BFLOAT
                           ? number.kind == VKCC_TYPE_UNSIGNED
                           : scalar.is_char && number.kind != VKCC_TYPE_BOOL;
  if (is_bits && number.size == scalar.size)
    link.buffer.kind = number.kind;
  return link;
}

/// Collects the links of one element. `from` is an offset in the file's item, and `to` one in the
/// kernel's element.
class Matcher {
public:
  std::vector<Link> links;

  void match(const Type &given, std::size_t from, const Type &wanted, std::size_t to,
             const std::string &path) {
    const Type &inner = innermost(given), &bare = unwrapped(wanted);
    // A field that is named like the first of some bit-fields does not hold them all.
    const bool is_union = wanted.kind == VKCC_TYPE_BYTES && wanted.name != "bit-fields";
    const bool is_text = letter_of(inner) == 'S' && innermost(bare).size == 1;
    if (given.size == wanted.size && (is_union || is_text || letter_of(inner) == 'V'))
      return copy_bytes(given, from, to);

    if (inner.kind != VKCC_TYPE_RECORD && inner.kind != VKCC_TYPE_BYTES) {
      const Element element = flatten(wanted);
      if (wanted.kind == VKCC_TYPE_BYTES || !fills(given, wanted, element.scalars.size()))
        mismatch(given, wanted, path);
      for (std::size_t i = 0; i < element.scalars.size(); ++i)
        links.push_back(link_number(inner, from + i * inner.size, element.scalars[i],
                                    to + element.scalars[i].offset));
    } else if (given.kind == VKCC_TYPE_RECORD && wanted.kind == VKCC_TYPE_RECORD) {
      match_fields(given, from, wanted, to, path);
    } else if (given.kind == VKCC_TYPE_ARRAY && bare.kind == VKCC_TYPE_ARRAY &&
               given.count == bare.count) {
      for (std::size_t i = 0; i < given.count; ++i)
        match(given.parts[0], from + i * given.parts[0].size, bare.parts[0],
              to + i * bare.parts[0].size, path);
    } else {
      mismatch(given, wanted, path);
    }
  }

  /// For a dtype with a field for each scalar, as `npy_header` writes it.
  bool match_flat(const Type &given, const Element &element) {
    const Fields &fields = fields_of(given);
    if (!std::ranges::all_of(element.scalars,
                             [&](const Scalar &s) { return fields.contains(field_name(s)); }))
      return false;
    for (const Scalar &scalar : element.scalars) {
      const Type &field = *fields.at(field_name(scalar));
      const Type wanted{scalar.kind, scalar.size, scalar.is_char ? "char" : ""};
      match(field, field.offset, wanted, scalar.offset, scalar.name);
    }
    return true;
  }

  /// For a kernel that does not say what the bytes mean. Only the byte order changes.
  void copy_bytes(const Type &given, std::size_t from, std::size_t to) {
    links.push_back({{VKCC_TYPE_BYTES, given.size, from}, {VKCC_TYPE_BYTES, given.size, to}});
    if (has_big_endian(given))
      add_swaps(given, from, to);
  }

private:
  using Fields = std::map<std::string_view, const Type *>;

  [[noreturn]] static void mismatch(const Type &given, const Type &wanted,
                                    const std::string &path) {
    const std::string name = wanted.name.empty() ? "one number" : "'" + wanted.name + "'";
    fail("its {} is {}, which does not fit {}", path.empty() ? "dtype" : "field '" + path + "'",
         describe_dtype(given), name);
  }

  const Fields &fields_of(const Type &record) {
    const auto [entry, added] = fields_.try_emplace(&record);
    if (added)
      for (const Type &field : record.parts)
        entry->second[field.field] = &field;
    return entry->second;
  }

  /// NumPy calls fields f0, f1 and so on when nobody has named them.
  static bool is_positional(const Type &given, const Type &wanted, const Fields &fields) {
    if (given.parts.size() != wanted.parts.size())
      return false;
    for (std::size_t i = 0; i < given.parts.size(); ++i)
      if (given.parts[i].field != fmt::format("f{}", i) || fields.contains(wanted.parts[i].field) ||
          is_base_or_anonymous(wanted.parts[i]))
        return false;
    return true;
  }

  void match_fields(const Type &given, std::size_t from, const Type &wanted, std::size_t to,
                    const std::string &path) {
    const Fields &fields = fields_of(given);
    const bool positional = is_positional(given, wanted, fields);
    for (std::size_t i = 0; i < wanted.parts.size(); ++i) {
      const Type &part = wanted.parts[i];
      const std::string inner_path = path + (path.empty() ? "" : ".") + part.field;
      if (positional || fields.contains(part.field)) {
        const Type &field = positional ? given.parts[i] : *fields.at(part.field);
        if (!taken_.emplace(&field, from).second)
          fail("its field '{}' could be either of two in the struct", inner_path);
        match(field, from + field.offset, part, to + part.offset, inner_path);
      } else if (is_base_or_anonymous(part)) {
        match_fields(given, from, part, to + part.offset, path);
      } else if (part.field.empty()) {
        fail("no field of its dtype can be matched with the anonymous union in '{}'", wanted.name);
      } else if (!flatten(part).scalars.empty()) {
        fail("its dtype has no field '{}', which '{}' needs", inner_path, wanted.name);
      }
    }
  }

  static bool has_big_endian(const Type &type) {
    return type.size != 0 && (type.big_endian || std::ranges::any_of(type.parts, has_big_endian));
  }

  void add_swaps(const Type &given, std::size_t from, std::size_t to) {
    if (++swaps_ > most_swaps)
      fail("its dtype has too many fields");
    if (given.big_endian && given.kind == VKCC_TYPE_BYTES)
      fail("its dtype {} is big-endian, and not a number", given.name);
    if (given.big_endian)
      links.push_back({{given.kind, given.size, from}, {given.kind, given.size, to}, true});
    for (const Type &part : given.parts)
      for (std::size_t i = 0; i < (given.kind == VKCC_TYPE_ARRAY ? given.count : 1); ++i)
        add_swaps(part, from + part.offset + i * part.size, to + part.offset + i * part.size);
  }

  std::map<const Type *, Fields> fields_;
  std::set<std::pair<const Type *, std::size_t>> taken_;
  std::size_t swaps_ = 0;
};

/// The part of a plain array that is one element: the item with some of the last axes.
Type block_of(const NpyHeader &header, const Element &element) {
  const std::size_t count = element.scalars.size();
  const bool is_complex = letter_of(header.item) == 'c';
  if (is_complex && count == 1)
    fail("its dtype {} is complex, but '{}' is one number", header.item.name, element.type.name);
  Type block = header.item;
  const std::size_t bytes = innermost(block).size * count;
  for (std::size_t axis = header.shape.size(); axis-- > 0 && block.size < bytes;)
    block = array_of(std::move(block), header.shape[axis]);
  if (fills(block, element.type, count))
    return block;

  // One axis is a run of numbers, unless they could be meant as real parts.
  if (header.shape.size() == 1 && !is_complex && element.alike() && header.shape[0] % count == 0 &&
      (header.shape[0] == 0 || element.type.name.find("complex") == std::string::npos))
    return array_of(header.item, count);
  fail("its shape {}{} does not fit '{}', which has {} numbers and takes the shape (N, {})",
       as_tuple(header.shape), is_complex ? " of complex numbers" : "", element.type.name, count,
       fmt::join(natural_shape(element.type), ", "));
}

/// Makes mappings that do the same compare equal, and lets them move more bytes at a time.
Mapping simplified(Mapping mapping) {
  const std::vector<Link> &links = mapping.links;
  std::size_t file_end = 0, buffer_end = 0;
  bool alike = true, verbatim = true;
  for (const Link &link : links) {
    if (link.file.offset != file_end || link.buffer.offset != buffer_end)
      return mapping;
    file_end += link.file.size;
    buffer_end += link.buffer.size;
    Link moved = link;
    moved.file.offset = moved.buffer.offset = 0;
    alike &= moved == links[0];
    verbatim &= !link.converts() && !link.big_endian;
  }
  if (file_end != mapping.file_step || buffer_end != mapping.buffer_step)
    return mapping;
  if (verbatim)
    return {};
  return alike ? Mapping{links[0].file.size, links[0].buffer.size, {links[0]}} : mapping;
}

} // namespace

Mapping map_array(const NpyHeader &header, const Element &element) {
  const Type &item = header.item;
  const bool is_record = item.kind == VKCC_TYPE_RECORD;
  Matcher matcher;
  if (element.scalars.empty())
    fail("'{}' holds no values", element.type.name);
  if ((element.opaque() && !(is_record && element.type.kind == VKCC_TYPE_RECORD)) ||
      (element.size == 1 && letter_of(item) == 'S')) {
    matcher.copy_bytes(item, 0, 0);
    return simplified({item.size, item.size, matcher.links});
  }
  if (is_record && matcher.match_flat(item, element))
    return simplified({item.size, element.size, matcher.links});

  Type block = item;
  if (is_record) {
    // An element that is an array of structs takes as many axes.
    std::size_t axis = header.shape.size();
    for (std::size_t depth = axes_of(element.type).size(); depth > 0 && axis > 0; --depth)
      block = array_of(std::move(block), header.shape[--axis]);
  } else if (item.kind != VKCC_TYPE_BYTES) {
    block = block_of(header, element);
  }
  matcher.match(block, 0, element.type, 0, "");
  return simplified({block.size, element.size, matcher.links});
}

void check_variable_shape(const NpyHeader &header, const Element &element, const Shape &extents) {
  Shape given = header.shape;
  if (element.opaque() || given.size() < 2)
    return;
  if (header.item.kind != VKCC_TYPE_RECORD && header.item.kind != VKCC_TYPE_BYTES)
    given.resize(given.size() + axes_of(header.item).size() -
                 axes_of(block_of(header, element)).size());
  given = squeezed(given);
  const Shape wanted = squeezed(extents);
  // The first extent may be short, which sets the start of the variable.
  if (wanted.size() < 2 || given.size() < 2 ||
      (given.size() <= wanted.size() &&
       std::equal(given.rbegin(), given.rend() - 1, wanted.rbegin())))
    return;
  fail("its shape {} does not fit the variable's, which is {}", as_tuple(header.shape),
       as_tuple(extents));
}

} // namespace vkcc::run
