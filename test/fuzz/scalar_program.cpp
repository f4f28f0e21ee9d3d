// Random statements and functions. Each lane mixes its path and its values into the hash h.
//
// Every program ends: a loop counts to at most four, a goto uses up `fuel`, and a call `depth`.
#include "memory.hpp"
#include "program.hpp"

namespace fuzz {
namespace {

/// Where a statement stands.
struct Context {
  unsigned nesting = 0;
  unsigned loops = 0;
  bool can_break = false, can_continue = false;
  /// All lanes that have not returned come here together, so a barrier is allowed.
  bool uniform = false;
  unsigned first_label = 0, labels = 0;
};

class Generator {
public:
  Generator(unsigned seed, Dialect dialect, const Pruned &pruned)
      : seed_(seed), choices_(seed, pruned), expressions_(choices_, dialect),
        memory_(choices_, expressions_, dialect) {}

  Program generate();

private:
  std::string helper_signature(unsigned index) const;
  std::string body(unsigned statements);
  std::string block(Context context);
  std::string statement(Context context);
  std::string any_statement(Context context);
  std::string assignment();
  std::string branch(Context context);
  std::string loop(Context context);
  std::string cases(Context context);
  std::string goto_graph(Context context);
  std::string jump(Context context);
  std::string leave(Context context);
  std::string call();
  std::string synchronise(Context context);

  bool in_kernel() const { return function_ == helpers_; }

  unsigned seed_;
  Choices choices_;
  Expressions expressions_;
  Memory memory_;
  bool gotos_ = choices_.percent(35);
  bool barriers_ = choices_.percent(20);
  unsigned helpers_ = choices_.percent(25) ? choices_.between(1, 3) : 0;
  bool recursive_ = choices_.percent(50);
  Type argument_ = choices_.pick(expressions_.palette);

  unsigned function_ = 0;
  unsigned statements_left_ = 0, calls_left_ = 0;
  unsigned labels_made_ = 0, labels_placed_ = 0;
};

std::string Generator::assignment() {
  Place place = choices_.pick(expressions_.places);
  if (!place.writable)
    place = expressions_.places[1];
  return fill("$ = $;\n", {expressions_.locate(place), expressions_.value(place.type, 2)});
}

std::string Generator::branch(Context context) {
  context.uniform = false;
  if (choices_.percent(50))
    return fill("if ($) $", {expressions_.condition(1), block(context)});
  return fill("if ($) $else $", {expressions_.condition(1), block(context), block(context)});
}

std::string Generator::loop(Context context) {
  const std::string counter = fill("i$", {context.loops++});
  context.can_break = context.can_continue = true;
  context.uniform = false;
  const char *pattern = choices_.one_of({"for (@ = 0; @ <= $; ++@) $", "@ = 0;\nwhile (@++ < $) $",
                                         "for (@ = 0;;) {\nif (@++ > $) break;\n$}\n"});
  return fill(pattern, {counter, expressions_.below(4), block(context)});
}

std::string Generator::cases(Context context) {
  context.can_break = true;
  context.uniform = false;
  std::string text = fill("switch ($) {\n", {expressions_.below(6)});
  const unsigned count = choices_.between(2, 4), default_at = choices_.below(6);
  for (unsigned i = 0; i < count; ++i)
    text += fill("$: $$", {i == default_at ? "default" : fill("case $", {i * 5 % 6}),
                           block(context), choices_.one_of({"break;\n", "break;\n", ""})});
  return text + "}\n";
}

std::string Generator::jump(Context context) {
  return fill("if (fuel != 0 && $) { --fuel; goto l$; }\n",
              {expressions_.condition(0), context.first_label + choices_.below(context.labels)});
}

/// Statements with labels among and inside them, and jumps to those from anywhere.
std::string Generator::goto_graph(Context context) {
  context.uniform = false;
  context.first_label = labels_placed_ = labels_made_;
  context.labels = choices_.between(2, 5);
  labels_made_ += context.labels;
  std::string text = jump(context);
  while (labels_placed_ < labels_made_)
    text += fill("l$: $$", {labels_placed_++, block(context),
                            choices_.part<std::string>("", [&] { return jump(context); })});
  for (unsigned label = context.first_label; label < labels_made_; ++label)
    if (text.find(fill("l$:", {label})) == std::string::npos) // Its statement was pruned.
      text += fill("l$:;\n", {label});
  return text;
}

std::string Generator::leave(Context context) {
  if (context.can_break && choices_.percent(70))
    return fill("if ($) $;\n",
                {expressions_.condition(0),
                 context.can_continue && choices_.percent(50) ? "continue" : "break"});
  return fill("if (h % $ == 0) { $ }\n",
              {choices_.between(5, 11), in_kernel() ? "out[lane] = h; return;" : "return h;"});
}

std::string Generator::call() {
  --calls_left_;
  const auto callee = [&] {
    return fill("f$", {choices_.below(recursive_ ? helpers_ : function_)});
  };
  const std::string target =
      choices_.percent(30) ? fill("($ ? $ : $)", {expressions_.condition(0), callee(), callee()})
                           : callee();
  return fill("if (depth != 0) h += $(in, lane, depth - 1, h, $$);\n",
              {target, expressions_.value(argument_, 1), memory_.arguments()});
}

/// Barriers, alone or inside control flow that only returning lanes leave early.
std::string Generator::synchronise(Context context) {
  std::string trade = fill(
      "board[lane] = h;\nvkcc::barrier();\nh += board[(lane + $) % lanes];\nvkcc::barrier();\n",
      {expressions_.below(37)});
  if (choices_.percent(35)) {
    const char *type = choices_.one_of({"u8", "u16"});
    trade = choices_.percent(50)
                ? fill("{ VKCC_SHARED @ cells[4]; h += one_wins(cells, h); }\n", {type})
                : fill("h += one_wins((@_view *)(racing), h);\n", {type});
  }
  if (context.nesting >= 2 || choices_.percent(40))
    return trade;
  context.can_break = context.can_continue = false;
  const std::string counter = fill("i$", {context.loops++});
  switch (choices_.below(3)) {
  case 0:
    return fill("for (@ = 0; @ <= all[$] % 3; ++@) {\n$$$}\n",
                {counter, choices_.below(16), leave(context), trade, block(context)});
  case 1:
    return fill("if (all[$] % 2 != 0) {\n$$} else $",
                {choices_.below(16), block(context), trade, block(context)});
  default:
    return fill("if (h % 8 != 0) {\n$$} else {\nout[lane] = ~h;\nreturn;\n}\n",
                {trade, block(context)});
  }
}

std::string Generator::any_statement(Context context) {
  const bool nests = context.nesting < 3 && statements_left_ > 0;
  if (context.uniform && choices_.percent(30))
    return synchronise(context);
  if (context.labels != 0 && choices_.percent(30))
    return jump(context);
  if (context.labels != 0 && labels_placed_ < labels_made_ && choices_.percent(40))
    return fill("l$:;\n", {labels_placed_++});
  if (gotos_ && context.labels == 0 && nests && choices_.percent(25))
    return goto_graph(context);
  const bool repeats = context.loops > (in_kernel() ? 1 : 0) || context.labels != 0;
  if (calls_left_ > 0 && !repeats && choices_.percent(35))
    return call();
  if (memory_.exists() && choices_.percent(20))
    return memory_.statement();
  if (nests && choices_.percent(30)) {
    const unsigned kind = choices_.below(5);
    return kind < 2 ? branch(context) : kind < 4 ? loop(context) : cases(context);
  }
  if (context.nesting > 0 && choices_.percent(20))
    return leave(context);
  if (in_kernel() && choices_.percent(3))
    return choices_.one_of(
        {"vkcc::atomic::add(out + lanes, h);\n", "vkcc::atomic::max(out + lanes + 1, h);\n"});
  if (choices_.percent(25))
    return fill("h = mix(h, $);\n", {expressions_.value(choices_.pick(expressions_.palette), 2)});
  return assignment();
}

std::string Generator::statement(Context context) {
  statements_left_ -= statements_left_ > 0 ? 1 : 0;
  return choices_.part<std::string>("", [&] { return any_statement(context); });
}

std::string Generator::block(Context context) {
  ++context.nesting;
  std::string text = choices_.part<std::string>(
      "", [&] { return fill("h = mix(h, $);\n", {choices_.below(100)}); });
  for (unsigned count = choices_.between(1, 3); count > 0 && statements_left_ > 0; --count)
    text += statement(context);
  return "{\n" + text + "}\n";
}

std::string Generator::body(unsigned statements) {
  statements_left_ = statements;
  calls_left_ = helpers_ == 0 || (function_ == 0 && !recursive_) ? 0 : 2;
  expressions_.places.clear();
  expressions_.tests.clear();
  std::string text = "u32 i0 = 0, i1 = 0, i2 = 0, i3 = 0, fuel = 12;\n", digest;
  std::vector<Type> types = expressions_.palette;
  types.push_back(types.back());
  for (const Type type : types) {
    const std::string name = fill("v$", {static_cast<unsigned>(expressions_.places.size())});
    const unsigned input = choices_.below(12);
    std::string first = expressions_.convert(fill("in[$]", {input}), word, type);
    if (type.kind == Type::floating)
      first = fill("@(i32(in[$]) >> 8) * @(0.001)", {type.name(), input});
    else if (type.bits >= 64 && !expressions_.is_narrowed(type))
      first = fill("@(u$($) * u$($))",
                   {type.name(), type.bits, first, type.bits, expressions_.constant(type)});
    text +=
        fill("$ $ = $;\n", {type.name(), name, !in_kernel() && type == argument_ ? "x" : first});
    digest += choices_.part<std::string>("", [&] { return fill("h = mix(h, $);\n", {name}); });
    expressions_.places.push_back({name, type});
  }
  expressions_.places.push_back({choices_.one_of({"h", "in[$]"}), word, 16, false});
  text += memory_.enter(in_kernel());
  const bool uniform = barriers_ && in_kernel();
  if (uniform)
    text += "VKCC_SHARED u32 board[lanes];\nboard[lane] = h;\n";
  while (statements_left_ > 0)
    text += statement({.uniform = uniform});
  return text + digest + memory_.digest();
}

std::string Generator::helper_signature(unsigned index) const {
  return fill("u32 f$(const u32 *in, u32 lane, u32 depth, u32 h, $ x$)",
              {index, argument_.name(), memory_.parameters()});
}

Program Generator::generate() {
  std::string text = fill("namespace n$ {\n$", {seed_, memory_.definitions()});
  for (unsigned index = 0; index < helpers_; ++index)
    text += helper_signature(index) + ";\n";
  for (; function_ < helpers_; ++function_)
    text += fill("$ {\n$return h;\n}\n", {helper_signature(function_),
                                          choices_.part<std::string>("", [&] { return body(3); })});
  text +=
      fill("extern \"C\" VKCC_KERNEL void p$(const u32 *all, u32 *out, u8 *arenas, Slot *slots, u8 "
           "*racing) {\n"
           "const u32 lane = vkcc::local_id(0), *in = all + lane * inputs_per_lane, depth = 3;\n"
           "u32 h = in[15] + lane * 0x9e3779b9;\n$out[lane] = h;\n}\n}\n",
           {seed_, body(choices_.between(6, helpers_ == 0 ? 14 : 8))});
  return {seed_, text, choices_.parts()};
}

} // namespace

Program scalar_program(unsigned seed, Dialect dialect, const Pruned &pruned) {
  return Generator(seed, dialect, pruned).generate();
}

} // namespace fuzz
