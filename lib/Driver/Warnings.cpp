#include "Driver/Warnings.h"

namespace vkcc {

bool WarningOptions::read(StringRef Flag) {
  Silent |= Flag == "-w";
  StringRef Name = Flag.drop_front(2);
  const bool Positive = !Name.consume_front("no-");
  if (Name == "error")
    AllErrors = Positive;
  if (Name == "everything")
    Everything = Positive;
  const bool AboutErrors = Name.consume_front("error=");
  for (Setting &Own : Settings)
    if (Own.Name == Name) {
      if (AboutErrors)
        Own.IsError = Positive;
      if (!AboutErrors || Positive)
        Own.On = Positive;
      return true;
    }
  return false;
}

bool WarningOptions::enabled(Warning Which) const {
  const Setting &Own = Settings[static_cast<size_t>(Which)];
  return !Silent && Own.On.value_or(Everything.value_or(Own.OnByDefault));
}

void WarningOptions::forward(Diagnostic D, Diagnostics &To) const {
  if (D.Level == Severity::Warning) {
    const Setting *Own = D.Group ? &Settings[static_cast<size_t>(*D.Group)] : nullptr;
    if (Own ? !enabled(*D.Group) : Silent)
      return;
    if (Own ? Own->IsError.value_or(AllErrors) : AllErrors)
      D.Level = Severity::Error;
    if (Own)
      D.Message += (D.Level == Severity::Error ? " [-Werror,-W" : " [-W") + Own->Name.str() + "]";
  }
  To.add(std::move(D));
}

} // namespace vkcc
