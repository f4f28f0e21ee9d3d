#include "PTX/Parser.h"

namespace vkcc::ptx {
namespace {

/// The most operators and brackets in one operand. It bounds all recursion over an operand.
constexpr unsigned MaxOperators = 256;

/// The binary operators of each precedence, the weakest first.
constexpr std::array<std::array<StringRef, 3>, 6> Operators{
    {{"|"}, {"^"}, {"&"}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}}};

bool isNameCharacter(char C) { return isAlnum(C) || C == '_' || C == '$' || C == '%'; }

class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}

  Expected<std::vector<Statement>> run() {
    while (skipSpace(), !Rest.empty())
      statement();
    if (!Problem.empty())
      return createStringError(Problem);
    return std::move(Found);
  }

private:
  /// Drops the rest of the text, which ends every loop.
  void fail(const Twine &Message) {
    if (Problem.empty())
      Problem = Message.str();
    Rest = "";
  }

  void expected(const Twine &What) {
    const StringRef Next = Rest.take_front(24).take_while(isPrint).split(';').first;
    fail("expected " + What + (Next.empty() ? " in this PTX" : " in PTX, before '" + Next + "'"));
  }

  void skipSpace() {
    for (Rest = Rest.ltrim();; Rest = Rest.ltrim())
      if (Rest.consume_front("//"))
        Rest = Rest.split('\n').second;
      else if (Rest.consume_front("/*"))
        Rest = Rest.split("*/").second;
      else
        return;
  }

  bool accept(StringRef Token) { return skipSpace(), Rest.consume_front(Token); }

  void expect(StringRef Token) {
    if (!accept(Token))
      expected("'" + Token + "'");
  }

  StringRef take(function_ref<bool(char)> Belongs) {
    const StringRef Taken = Rest.take_while(Belongs);
    Rest = Rest.drop_front(Taken.size());
    return Taken;
  }

  StringRef name() {
    skipSpace();
    if (Rest.empty() || isDigit(Rest.front()) || !isNameCharacter(Rest.front()))
      expected("a name");
    return take(isNameCharacter);
  }

  /// Words such as `.global` and `.L2::128B`.
  void words(Statement &Into) {
    while (accept(".")) {
      Into.Words.push_back(take([](char C) { return isNameCharacter(C) || C == ':'; }));
      Into.Name = {Into.Name.begin(), size_t(Rest.begin() - Into.Name.begin())};
    }
  }

  void statement() {
    if (accept(";"))
      return;
    if (accept("{"))
      return Found.push_back({Statement::Form::Open});
    if (accept("}"))
      return Found.push_back({Statement::Form::Close});
    if (accept("."))
      return directive();
    Statement Next;
    if (accept("@")) {
      const bool Negated = accept("!");
      Next.Guard = {Operand::Form::Name, name()};
      if (Negated)
        Next.Guard = {Operand::Form::Unary, "!", 0, {*Next.Guard}};
    }
    Next.Name = name();
    if (!Next.Guard && accept(":"))
      return Found.push_back({Statement::Form::Label, Next.Name});
    words(Next);
    if (!accept(";")) {
      do {
        Budget = MaxOperators;
        Next.Operands.push_back(expression());
      } while (accept(","));
      if (!accept(";"))
        expected("';' after the instruction '" + Next.Name + "'");
    }
    Found.push_back(std::move(Next));
  }

  void directive() {
    Statement Declared{Statement::Form::Register, take(isNameCharacter)};
    if (Declared.Name == "pragma") {
      Rest = Rest.split(';').second;
      return;
    }
    if (Declared.Name != "reg")
      return fail("the PTX directive '." + Declared.Name +
                  "' is not supported; declare the variable or the function in C++");
    words(Declared);
    do {
      Statement &Each = Found.emplace_back(Declared);
      Each.Name = name();
      if (accept("<")) {
        skipSpace();
        Each.Count = number().Bits;
        expect(">");
      }
    } while (accept(","));
    expect(";");
  }

  bool spend() {
    if (Budget == 0) {
      fail("an operand in this PTX passes the limit of " + Twine(MaxOperators) + " operators");
      return false;
    }
    --Budget;
    return true;
  }

  Operand expression(unsigned Level = 0) {
    if (Level == Operators.size())
      return primary();
    for (Operand Left = expression(Level + 1);;) {
      const auto *Operator =
          find_if(Operators[Level], [&](StringRef Each) { return !Each.empty() && accept(Each); });
      if (Operator == Operators[Level].end() || !spend())
        return Left;
      Operand Both{Operand::Form::Binary, *Operator};
      Both.Parts.push_back(std::move(Left));
      Both.Parts.push_back(expression(Level + 1));
      Left = std::move(Both);
    }
  }

  Operand list(Operand::Form Is, StringRef End) {
    Operand List{Is};
    do
      List.Parts.push_back(expression());
    while (spend() && accept(","));
    expect(End);
    return List;
  }

  Operand primary() {
    if (!spend())
      return {};
    for (const StringRef Operator : {"-", "+", "!", "~"})
      if (accept(Operator))
        return {Operand::Form::Unary, Operator, 0, {primary()}};
    if (accept("{"))
      return list(Operand::Form::Vector, "}");
    if (accept("["))
      return list(Operand::Form::Address, "]");
    if (accept("(")) {
      Operand Inner = expression();
      expect(")");
      return Inner;
    }
    if (!Rest.empty() && (isDigit(Rest.front()) || Rest.front() == '.'))
      return number();
    const StringRef First = name();
    const size_t More = take([](char C) { return isNameCharacter(C) || C == '.'; }).size();
    return {Operand::Form::Name, {First.begin(), First.size() + More}};
  }

  Operand number() {
    const bool Hexadecimal = Rest.size() > 1 && Rest[0] == '0' && isAlpha(Rest[1]);
    char Last = 0;
    const StringRef Text = take([&](char C) {
      const bool InExponent = toLower(std::exchange(Last, C)) == 'e' && !Hexadecimal;
      return isAlnum(C) || C == '.' || (InExponent && (C == '-' || C == '+'));
    });
    Operand Number{Operand::Form::Integer, Text};
    double Real = 0;
    bool Bad = false;
    if (Text.starts_with_insensitive("0f") || Text.starts_with_insensitive("0d")) {
      const bool Single = toLower(Text[1]) == 'f';
      Number.Is = Single ? Operand::Form::Single : Operand::Form::Double;
      Bad = Text.size() != (Single ? 10 : 18) || Text.drop_front(2).getAsInteger(16, Number.Bits);
    } else if (!Hexadecimal && Text.find_first_of(".eE") != StringRef::npos) {
      Bad = !to_float(Text, Real);
      Number = {Operand::Form::Double, Text, bit_cast<uint64_t>(Real)};
    } else {
      Bad = Text.rtrim('U').getAsInteger(0, Number.Bits);
    }
    if (Bad)
      fail("'" + Text.take_front(24) + "' is not a number in PTX");
    return Number;
  }

  StringRef Rest;
  std::string Problem;
  std::vector<Statement> Found;
  unsigned Budget = 0;
};

} // namespace

Expected<std::vector<Statement>> parse(StringRef Text) { return Parser(Text).run(); }

} // namespace vkcc::ptx
