#include "memory.hpp"

#include "shape.hpp"

#include <algorithm>

namespace fuzz {
namespace {

enum Space : unsigned { nowhere = 0, in_private = 1, in_shared = 2, in_global = 4, in_dynamic = 8 };

/// Leaves words that two lanes share.
constexpr unsigned odd_arena_bytes = 27;

} // namespace

Memory::Memory(Choices &choices, Expressions &expressions, Dialect dialect)
    : choices_(choices), expressions_(expressions), dialect_(dialect),
      has_records_(choices.percent(35)), has_arenas_(choices.percent(has_records_ ? 15 : 45)),
      keeps_pointers_(choices.percent(20)),
      spaces_(choices.between(1, 7) | (choices.percent(40) ? in_dynamic : nowhere)),
      arena_size_(choices.percent(50) ? arena_bytes : odd_arena_bytes) {
  if (has_records_)
    define_record();
  else
    definitions_ = "struct Record {};\n";
  definitions_ += "struct alignas(slot_bytes) Slot { Record records[2]; };\n";
}

/// Declares a member, and adds its values in the two entries of the table.
std::string Memory::field(const std::string &name, std::string &first, std::string &second) {
  const Type type = choices_.pick(expressions_.palette);
  const auto initialise = [&](const char *pattern, Type of) {
    for (std::string *entry : {&first, &second})
      *entry += fill(pattern, {expressions_.constant(of), expressions_.constant(of)}) + ", ";
  };
  const unsigned kind = choices_.below(7);
  if (kind <= 1 && type.kind != Type::floating && type.bits <= 64 &&
      !expressions_.is_narrowed(type)) {
    fields_.push_back({name, type});
    fields_.push_back({name + "b", word});
    initialise("$ & 1", type);
    initialise("$ & 1", word);
    return fill("$ $ : $; u32 $b : $;",
                {type.name(), name, choices_.between(2, type.bits), name, choices_.between(1, 20)});
  }
  if (kind == 2) {
    const Type part{Type::Kind(choices_.below(2)),
                    8U << choices_.below(dialect_.narrow_int64 ? 2 : 4)};
    fields_.push_back({name + ".words[$]", word, 2});
    fields_.push_back({name + ".parts[$]", part, 64 / part.bits});
    initialise("{{$, $}}", word);
    return fill("union { u32 words[2]; $ parts[$]; } $;", {part.name(), 64 / part.bits, name});
  }
  if (kind == 3) {
    fields_.push_back({name + "[$].value", type, 2});
    initialise("{{true, $}, {false, $}}", type);
    return fill("struct { bool flag; $ value; } $[2];", {type.name(), name});
  }
  if (kind == 4) {
    fields_.push_back({name + "[$]", type, 3});
    initialise("{$, $}", type);
    return fill("$ $[3];", {type.name(), name});
  }
  fields_.push_back({name, type});
  initialise("$", type);
  return fill("$ $;", {type.name(), name});
}

void Memory::define_record() {
  std::string members, first, second, digest;
  for (unsigned i = choices_.between(2, 4); i > 0; --i)
    members += field(fill("f$", {i}), first, second) + "\n";
  for (const Place &place : fields_)
    for (unsigned i = 0; i < std::min(place.count, 3U); ++i)
      digest += fill("h = mix(h, $(r.$));\n", {place.type.name(), fill(place.pattern, {i})});
  definitions_ =
      fill("struct $Record {\n$};\nconst Record table[2] = {{$}, {$}};\n"
           "u32 digest(u32 h, const Record &r) {\n$return h;\n}\n",
           {choices_.percent(25) ? "[[gnu::packed]] " : "", members, first, second, digest});
}

std::string Memory::parameters() const {
  return fill("$$",
              {has_records_ ? ", Record *p, Record *q" : "", has_arenas_ ? ", u8 *a, u8 *b" : ""});
}

std::string Memory::arguments() {
  std::string text;
  if (has_records_)
    text += fill(", $, q", {any_of(records_)});
  if (has_arenas_)
    text += fill(", b, $", {any_of(arenas_)});
  return text;
}

std::string Memory::any_of(const std::vector<std::string> &objects) {
  return choices_.part(objects[0], [&] {
    if (choices_.percent(35))
      return choices_.pick(objects);
    return fill("($ ? $ : $)",
                {expressions_.condition(0), choices_.pick(objects), choices_.pick(objects)});
  });
}

void Memory::add_places() {
  for (const Place &place : has_records_ ? fields_ : std::vector<Place>()) {
    const std::string pointer = choices_.one_of({"p", "p", "q", "q", "c"});
    expressions_.places.push_back(
        {pointer + "->" + place.pattern, place.type, place.count, pointer != "c"});
  }
  for (const Type type : has_arenas_ ? expressions_.palette : std::vector<Type>()) {
    if (expressions_.is_narrowed(type))
      continue;
    const unsigned size = type.bits / 8;
    const char *pointer = choices_.one_of({"a", "b"});
    if (arena_size_ == arena_bytes && choices_.percent(70))
      expressions_.places.push_back(
          {fill("(($_view *)$)[", {type.name(), pointer}) + "$]", type, arena_size_ / size});
    else
      expressions_.places.push_back(
          {fill("*($_loose *)($ + ", {type.name(), pointer}) + "$)", type, arena_size_ - size + 1});
  }
  if (has_records_)
    expressions_.tests.insert(expressions_.tests.end(), {"(p == q)", "(c != p)"});
  if (has_arenas_)
    expressions_.tests.insert(expressions_.tests.end(),
                              {"(a != b)", "(a + h % 8 < a + 4)", "((b + h % 8) - (b + 3) > 0)"});
}

/// Braced lists of pointers to the arenas. clang makes a constant of one that has only shared memory
/// and tables, and fills any other piece by piece.
std::string Memory::aggregates(unsigned spaces) {
  if (!has_arenas_)
    return "";
  std::vector<std::string> rows;
  for (const auto &[space, entry] :
       {std::pair(in_dynamic, "{launch_pool, @}"), std::pair(in_shared, "{all_arenas, @}"),
        std::pair(in_private, "{own_arena, 0}"), std::pair(in_global, "{arenas, @}")})
    if ((spaces & space) != 0 && choices_.percent(60))
      rows.push_back(fill(entry, {arena_size_}));
  if (rows.empty())
    return "";
  std::string list;
  for (const std::string &row : rows)
    list += row + ", ";
  const unsigned count = rows.size();
  arenas_.push_back(fill("views.rows[$].at<u8>(lane)", {choices_.below(count)}));
  arenas_.push_back(fill("views.rows[h % $].at<u8>(lane)", {count}));
  return fill("$struct { const char *table; Rows rows[$]; } views = {\"fuzz\", {$}};\n"
              "h += views.table[h % 4];\n",
              {choices_.one_of({"", "const "}), count, list});
}

std::string Memory::enter(bool kernel) {
  std::string text;
  records_ = kernel ? std::vector<std::string>() : std::vector<std::string>{"p", "q"};
  arenas_ = kernel ? std::vector<std::string>() : std::vector<std::string>{"a", "b"};
  const Space spaces = kernel ? Space(spaces_) : choices_.percent(30) ? in_private : nowhere;
  const auto add = [&](Space space, const char *records, const char *arena, const char *name) {
    if ((spaces & space) != 0 && has_records_ && *records) {
      text += fill("$\n@_records[0] = table[h % 2];\n@_records[1] = table[1];\n", {name, records});
      records_.push_back(fill("&@_records[0]", {name}));
      records_.push_back(fill("&@_records[1]", {name}));
    }
    if ((spaces & space) != 0 && has_arenas_) {
      text += fill(arena, {arena_size_}) + "\n";
      if (space != in_global)
        text += fill("__builtin_memcpy($_arena, in + 3, $);\n", {name, arena_size_});
      arenas_.push_back(fill("(u8 *)@_arena", {name}));
    }
  };
  add(in_private, "Record own_records[2];",
      choices_.one_of({"alignas(16) u8 own_arena[@];", "alignas(16) u32 own_arena[8];"}), "own");
  add(in_shared,
      "VKCC_SHARED Record all_records[lanes][2];\nRecord *shared_records = all_records[lane];",
      "alignas(16) VKCC_SHARED u8 all_arenas[lanes][@];\nu8 *shared_arena = all_arenas[lane];",
      "shared");
  add(in_global, "Record *global_records = slots[lane].records;",
      "u8 *global_arena = arenas + lane * @;", "global");
  add(in_dynamic, "", "u8 *dynamic_arena = launch_pool + lane * @;", "dynamic");
  if (kernel)
    text += aggregates(spaces);
  if (has_records_ && kernel)
    text += fill("Record *p = $, *q = $;\n", {any_of(records_), any_of(records_)});
  if (has_records_)
    text += "const Record *c = q;\n";
  if (has_arenas_ && kernel)
    text += fill("u8 *a = $, *b = $;\n", {any_of(arenas_), any_of(arenas_)});
  if (keeps_pointers_ && has_records_)
    text += "Record *kept_records[2] = {q, p};\n";
  if (keeps_pointers_ && has_arenas_)
    text += "u8 *kept_arenas[2] = {b, a};\n";
  add_places();
  return text;
}

std::string Memory::copy() {
  const auto length = [&](unsigned most) { return expressions_.below(most + 1); };
  switch (choices_.below(3)) {
  case 0:
    return fill("__builtin_memmove(a + $, b + $, $);\n", {length(8), length(8), length(19)});
  case 1:
    return fill("__builtin_memcpy(b + $, a + 16 + $, $);\n", {length(8), length(3), length(8)});
  default:
    return fill("__builtin_memset(a + $, int(h), $);\n", {length(12), length(15)});
  }
}

std::string Memory::statement() {
  const bool on_arenas = has_arenas_ && (!has_records_ || choices_.percent(50));
  if (keeps_pointers_ && choices_.percent(60))
    return fill("kept_@[$] = $;\n$ = kept_@[$];\n",
                {on_arenas ? "arenas" : "records", expressions_.below(2),
                 any_of(on_arenas ? arenas_ : records_), on_arenas ? "a" : "p",
                 expressions_.below(2)});
  if (on_arenas && !dialect_.narrow_int64 && choices_.percent(15))
    return fill("{ Relative link; link.set($); a = link.get(); }\n", {any_of(arenas_)});
  if (on_arenas)
    return choices_.percent(50) ? copy()
                                : fill("$ = $;\n", {choices_.one_of({"a", "b"}), any_of(arenas_)});
  switch (choices_.below(4)) {
  case 0:
    return fill("c = $ ? &table[$] : $;\n",
                {expressions_.condition(0), expressions_.below(2), any_of(records_)});
  case 1:
    return choices_.one_of({"*p = *q;\n", "*q = *c;\n", "{ Record t = *p; *p = *q; *q = t; }\n"});
  default:
    return fill("$ = $;\n", {choices_.one_of({"p", "q"}), any_of(records_)});
  }
}

std::string Memory::digest() const {
  std::string text;
  for (const std::string &record : records_)
    if (record.starts_with('&'))
      text += choices_.part<std::string>(
          "", [&] { return fill("h = digest(h, $);\n", {record.substr(1)}); });
  for (const std::string &arena : arenas_)
    if (arena.starts_with('(') && arena.find("global") == std::string::npos)
      text += choices_.part<std::string>(
          "", [&] { return fill("h = mix_bytes(h, $, $);\n", {arena, arena_size_}); });
  return text;
}

} // namespace fuzz
