#include "expressions.hpp"

#include <algorithm>

namespace fuzz {
namespace {

/// The type in which arithmetic on `type` wraps around.
std::string wrapping(Type type) {
  return Type{Type::unsigned_integer, std::max(type.bits, 32U)}.name();
}

} // namespace

Expressions::Expressions(Choices &choices, Dialect dialect) : choices_(choices), dialect_(dialect) {
  palette = {word};
  if (dialect.narrow_int64)
    palette.push_back({Type::Kind(choices.below(2)), 64});
  if (dialect.narrow_float64)
    palette.push_back({Type::floating, 64});
  for (unsigned more = choices.between(1, 3); more > 0; --more) {
    constexpr unsigned widths[] = {8, 8, 16, 16, 32, 32, 64, 64, 128};
    if (choices.percent(20))
      palette.push_back({Type::floating, 32U << choices.below(2)});
    else
      palette.push_back({Type::Kind(choices.below(2)),
                         std::min(choices.pick(widths), dialect.narrows() ? 64U : 128U)});
    // Under narrowed integers alone, `fold` would lose half of a double.
    if (!dialect.narrow_float64 && dialect.narrow_int64 && palette.back().kind == Type::floating)
      palette.back().bits = 32;
  }
}

bool Expressions::is_narrowed(Type type) const {
  return type.bits == 64 &&
         (type.kind == Type::floating ? dialect_.narrow_float64 : dialect_.narrow_int64);
}

/// Rations the operations that expand to hundreds of instructions.
bool Expressions::affordable(Type type) {
  if (type.kind != Type::floating && type.bits <= 32)
    return true;
  if (costly_left_ == 0)
    return false;
  --costly_left_;
  return true;
}

std::string Expressions::constant(Type type) {
  if (type.kind == Type::floating)
    return fill("@($$.$)",
                {type.name(), choices_.one_of({"", "-"}),
                 choices_.below(choices_.percent(80) ? 10 : 100000), choices_.below(100)});
  if (is_narrowed(type) || choices_.percent(50))
    return fill("@($$)",
                {type.name(), type.kind == Type::signed_integer && choices_.percent(30) ? "-" : "",
                 choices_.below(choices_.percent(70) ? 17 : 1000)});
  if (choices_.percent(50))
    return fill("@(($(1) << $) $)", {type.name(), wrapping(type), choices_.below(type.bits),
                                     choices_.one_of({"- 1", "+ 0", "+ 1", "* -1"})});
  const auto digits = [&] { return std::to_string(choices_.bits() >> (type.bits < 64 ? 32 : 0)); };
  if (type.bits == 128)
    return fill("@(u128($U) << 64 | $U)", {type.name(), digits(), digits()});
  return fill("@($U)", {type.name(), digits()});
}

std::string Expressions::convert(const std::string &text, Type from, Type to) {
  if (from == to)
    return text;
  if (to.kind == Type::floating)
    return fill("tame(@($))", {to.name(), text});
  if (from.kind == Type::floating) {
    const unsigned bits = std::min(is_narrowed(to) ? 32 : to.bits, 42U) - 2;
    return fill("to_integer<@>($, $(0x1p$))", {to.name(), text, from.name(), bits});
  }
  if (is_narrowed(to) && from.kind != to.kind && !choices_.percent(2))
    return fill(to.kind == Type::signed_integer ? "@(i32($))" : "@(u32($))", {to.name(), text});
  return fill("@($)", {to.name(), text});
}

std::string Expressions::below(unsigned count) {
  return choices_.part<std::string>("0U", [&] {
    if (choices_.percent(25))
      return fill("$U", {choices_.below(count)});
    const char *pattern = choices_.one_of({"(h >> $) % $", "in[$] % $"});
    return fill(pattern, {choices_.below(16), count});
  });
}

std::string Expressions::locate(const Place &place) {
  return place.count == 1 ? fill(place.pattern, {0U}) : fill(place.pattern, {below(place.count)});
}

std::string Expressions::read(Type type) {
  Place place = choices_.pick(places);
  for (unsigned tries = 0; tries < 2 && place.type != type; ++tries)
    place = choices_.pick(places);
  // Memory may hold any bits, and a bit-field has a type of its own.
  const bool real = place.type.kind == Type::floating;
  const bool variable = place.pattern.starts_with('v');
  const std::string text =
      variable ? place.pattern : fill("$($)", {real ? "tame" : place.type.name(), locate(place)});
  return convert(text, place.type, type);
}

std::string Expressions::operand(Type type, unsigned depth) {
  return choices_.percent(25) ? constant(type) : value(type, depth);
}

/// For a narrowed integer: has no need of wrapping, and seldom passes 32 bits.
std::string Expressions::bounded_operation(Type type, unsigned depth) {
  const auto bounded = [&] {
    return fill("($ % $)", {value(type, depth), choices_.percent(3) ? 2000000011U : 30011U});
  };
  const bool is_signed = type.kind == Type::signed_integer;
  switch (choices_.below(6)) {
  case 0:
  case 1:
    return fill("($ $ $)",
                {bounded(), choices_.one_of({"+", "*", is_signed ? "-" : "+"}), bounded()});
  case 2:
    return fill("($ $ (h & 15))", {bounded(), choices_.one_of({"<<", ">>"})});
  case 3:
    return fill("($ $ $)",
                {value(type, depth), choices_.one_of({"&", "|", "^"}), operand(type, depth)});
  case 4:
    return fill("($ $ divisor($))",
                {value(type, depth), choices_.one_of({"/", "%"}), operand(type, depth)});
  default:
    return fill("$($, $)",
                {choices_.one_of({"smaller", "larger", "distance"}), bounded(), bounded()});
  }
}

std::string Expressions::bit_operation(Type type, unsigned depth) {
  const Type bits{Type::unsigned_integer, std::min(type.bits, 64U)};
  if (choices_.percent(40))
    return fill("@(rotate(u$($), $))",
                {type.name(), type.bits, value(type, depth), below(type.bits)});
  if (choices_.percent(25) && bits.bits > 8)
    return fill("@(__builtin_bswap$($))", {type.name(), bits.bits, value(bits, depth)});
  return fill("@($($))",
              {type.name(),
               choices_.one_of({"leading_zeros", "trailing_zeros", "__builtin_popcountl"}),
               value(bits, depth)});
}

std::string Expressions::integer_operation(Type type, unsigned depth) {
  if (is_narrowed(type) && !choices_.percent(2))
    return bounded_operation(type, depth);
  const std::string name = type.name(), wide = wrapping(type);
  switch (choices_.below(13)) {
  case 0:
  case 1:
    return fill("@($ $ $)", {name, value(type, depth), choices_.one_of({"&", "|", "^", "^ ~"}),
                             operand(type, depth)});
  case 2:
    return fill("@($($) << $)", {name, wide, value(type, depth), below(type.bits)});
  case 3:
    return fill("@($ >> $)", {name, value(type, depth), below(type.bits)});
  case 4:
    if (!affordable(type))
      break;
    return fill("@($ $ divisor($))",
                {name, value(type, depth), choices_.one_of({"/", "%"}), operand(type, depth)});
  case 5:
    return fill("$($, $)",
                {choices_.one_of({"smaller", "larger"}), value(type, depth), operand(type, depth)});
  case 6:
    if (dialect_.narrow_int64)
      break;
    return bit_operation(type, depth);
  case 7:
    return fill("$_or($, $, $)",
                {choices_.one_of({"add", "subtract", affordable(type) ? "multiply" : "add"}),
                 value(type, depth), operand(type, depth), constant(type)});
  case 8: { // Cannot overflow, so the compiler may rely on that.
    const Type half{Type::signed_integer, std::max(type.bits / 2, 8U)};
    const std::string full = Type{Type::signed_integer, 2 * half.bits}.name();
    return fill("@(($($) $ $) >> $)",
                {name, full, value(half, depth), choices_.one_of({"*", "+", "-"}),
                 operand(half, depth), choices_.below(2) * half.bits});
  }
  default:
    break;
  }
  return fill("@($($) $ $($))",
              {name, wide, value(type, depth), choices_.one_of({"+", "-", "*", "* -"}), wide,
               operand(type, depth)});
}

std::string Expressions::real_operation(Type type, unsigned depth) {
  switch (choices_.below(9)) {
  case 0:
    return fill("$($)", {choices_.one_of({"-", "real_fabs", "real_floor", "real_ceil", "real_trunc",
                                          "real_round", "real_rint"}),
                         value(type, depth)});
  case 1:
    return fill("$($, $)", {choices_.one_of({"smaller", "larger", "real_copysign"}),
                            value(type, depth), operand(type, depth)});
  case 2:
  case 3: {
    if (!affordable(type))
      break;
    const char *pattern = choices_.one_of(
        {"tame($ / $)", "tame($ / $)", "tame(real_sqrt($))", "tame(real_fma($, $, $))"});
    return fill(pattern, {value(type, depth), operand(type, depth), operand(type, 0)});
  }
  default:
    break;
  }
  return fill("tame($ $ $)",
              {value(type, depth), choices_.one_of({"+", "-", "*"}), operand(type, depth)});
}

std::string Expressions::value(Type type, unsigned depth) {
  // Not a constant: clang folds constant doubles before they are narrowed.
  return choices_.part(fill("@(in[0] % 100)", {type.name()}), [&] {
    if (depth == 0)
      return read(type);
    const unsigned kind = choices_.below(10);
    if (kind == 0)
      return fill("($ ? $ : $)", {condition(depth - 1), value(type, depth - 1), operand(type, 0)});
    if (kind == 1) {
      const Type from = choices_.pick(palette);
      return convert(value(from, depth), from, type);
    }
    if (kind == 2 && choices_.percent(30))
      return fill("@($)", {type.name(), condition(depth - 1)});
    const unsigned rest = choices_.percent(60) ? depth - 1 : 0;
    return type.kind == Type::floating ? real_operation(type, rest) : integer_operation(type, rest);
  });
}

std::string Expressions::condition(unsigned depth) {
  return choices_.part<std::string>("(lane % 2 == 0)", [&] {
    if (depth > 0 && choices_.percent(30))
      return fill("($ $ $)", {condition(depth - 1), choices_.one_of({"&&", "||", "!=", "&& !"}),
                              condition(0)});
    if (!tests.empty() && choices_.percent(15))
      return choices_.pick(tests);
    if (choices_.percent(45))
      return fill("(h >> $ & $)", {choices_.below(30), choices_.one_of({"1", "1", "3"})})
          .insert(0, "bool");
    const Type type = choices_.pick(palette);
    return fill("($ $ $)", {value(type, depth), choices_.one_of({"<", "<=", ">", ">=", "!="}),
                            operand(type, 0)});
  });
}

} // namespace fuzz
