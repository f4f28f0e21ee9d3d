// The functions of <cstring> that neither allocate nor keep state, those of <cctype> in the "C"
// locale, and the integer ones of <cstdlib>.
#include <stddef.h> // NOLINT(modernize-deprecated-headers): devices have no C++ library.

namespace {

using Byte = unsigned char;

/// The length of the start of `Text` whose characters are all in `Set`, or all outside it.
size_t span(const char *Text, const char *Set, bool Inside) {
  size_t Length = 0;
  for (; Text[Length]; ++Length) {
    const char *Member = Set;
    while (*Member && *Member != Text[Length])
      ++Member;
    if ((*Member != 0) != Inside)
      break;
  }
  return Length;
}

bool between(int C, int First, int Last) { return C >= First && C <= Last; }

template <class T> struct Quotient {
  T Whole, Remainder;
};

} // namespace

extern "C" {

void *__vkcc_memcpy(void *To, const void *From, size_t Size) {
  return __builtin_memcpy(To, From, Size);
}

void *__vkcc_memmove(void *To, const void *From, size_t Size) {
  return __builtin_memmove(To, From, Size);
}

void *__vkcc_memset(void *To, int Value, size_t Size) { return __builtin_memset(To, Value, Size); }

int __vkcc_memcmp(const Byte *A, const Byte *B, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    if (A[I] != B[I])
      return A[I] - B[I];
  return 0;
}

int __vkcc_bcmp(const Byte *A, const Byte *B, size_t Size) { return __vkcc_memcmp(A, B, Size); }

const Byte *__vkcc_memchr(const Byte *Bytes, int Value, size_t Size) {
  for (size_t I = 0; I != Size; ++I)
    if (Bytes[I] == Byte(Value))
      return Bytes + I;
  return nullptr;
}

size_t __vkcc_strlen(const char *Text) {
  size_t Length = 0;
  while (Text[Length])
    ++Length;
  return Length;
}

size_t __vkcc_strnlen(const char *Text, size_t Limit) {
  size_t Length = 0;
  while (Length != Limit && Text[Length])
    ++Length;
  return Length;
}

int __vkcc_strncmp(const char *A, const char *B, size_t Limit) {
  for (size_t I = 0; I != Limit; ++I)
    if (A[I] != B[I] || !A[I])
      return Byte(A[I]) - Byte(B[I]);
  return 0;
}

int __vkcc_strcmp(const char *A, const char *B) {
  while (*A && *A == *B)
    ++A, ++B;
  return Byte(*A) - Byte(*B);
}

const char *__vkcc_strchr(const char *Text, int Value) {
  for (; *Text != char(Value); ++Text)
    if (!*Text)
      return nullptr;
  return Text;
}

const char *__vkcc_strrchr(const char *Text, int Value) {
  const char *Last = nullptr;
  do {
    if (*Text == char(Value))
      Last = Text;
  } while (*Text++);
  return Last;
}

size_t __vkcc_strspn(const char *Text, const char *Set) { return span(Text, Set, true); }
size_t __vkcc_strcspn(const char *Text, const char *Set) { return span(Text, Set, false); }

const char *__vkcc_strpbrk(const char *Text, const char *Set) {
  Text += span(Text, Set, false);
  return *Text ? Text : nullptr;
}

const char *__vkcc_strstr(const char *Text, const char *Part) {
  size_t Length = __vkcc_strlen(Part);
  for (; __vkcc_strncmp(Text, Part, Length) != 0; ++Text)
    if (!*Text)
      return nullptr;
  return Text;
}

char *__vkcc_stpcpy(char *To, const char *From) {
  while ((*To = *From++))
    ++To;
  return To;
}

char *__vkcc_strcpy(char *To, const char *From) {
  __vkcc_stpcpy(To, From);
  return To;
}

char *__vkcc_strncpy(char *To, const char *From, size_t Size) {
  for (size_t I = 0; I != Size; ++I) {
    To[I] = *From;
    From += *From != 0;
  }
  return To;
}

char *__vkcc_strcat(char *To, const char *From) {
  __vkcc_stpcpy(To + __vkcc_strlen(To), From);
  return To;
}

char *__vkcc_strncat(char *To, const char *From, size_t Limit) {
  char *End = To + __vkcc_strlen(To);
  for (size_t I = 0; I != Limit && From[I]; ++I)
    *End++ = From[I];
  *End = 0;
  return To;
}

size_t __vkcc_wcslen(const wchar_t *Text) {
  size_t Length = 0;
  while (Text[Length] != 0)
    ++Length;
  return Length;
}

/// libstdc++'s `std::_Hash_bytes`, which is MurmurHash64A.
// NOLINTNEXTLINE(readability-identifier-naming)
size_t __vkcc__ZSt11_Hash_bytesPKvmm(const Byte *Bytes, size_t Size, size_t Seed) {
  constexpr size_t Factor = 0xc6a4a7935bd1e995;
  const auto Fold = [](size_t N) { return N ^ N >> 47; };
  size_t Hash = Seed ^ Size * Factor, Word = 0;
  for (size_t At = 0; At != Size; ++At) {
    Word |= size_t(Bytes[At]) << At % 8 * 8;
    if (At % 8 == 7) {
      Hash = (Hash ^ Fold(Word * Factor) * Factor) * Factor;
      Word = 0;
    }
  }
  if (Size % 8 != 0)
    Hash = (Hash ^ Word) * Factor;
  return Fold(Fold(Hash) * Factor);
}

int __vkcc_isdigit(int C) { return between(C, '0', '9'); }
int __vkcc_islower(int C) { return between(C, 'a', 'z'); }
int __vkcc_isupper(int C) { return between(C, 'A', 'Z'); }
int __vkcc_isalpha(int C) { return __vkcc_islower(C) || __vkcc_isupper(C); }
int __vkcc_isalnum(int C) { return __vkcc_isalpha(C) || __vkcc_isdigit(C); }
int __vkcc_isxdigit(int C) { return __vkcc_isdigit(C) || between(C | 0x20, 'a', 'f'); }
int __vkcc_isblank(int C) { return C == ' ' || C == '\t'; }
int __vkcc_isspace(int C) { return C == ' ' || between(C, '\t', '\r'); }
int __vkcc_iscntrl(int C) { return between(C, 0, 0x1f) || C == 0x7f; }
int __vkcc_isprint(int C) { return between(C, ' ', '~'); }
int __vkcc_isgraph(int C) { return between(C, '!', '~'); }
int __vkcc_ispunct(int C) { return __vkcc_isgraph(C) && !__vkcc_isalnum(C); }
int __vkcc_tolower(int C) { return __vkcc_isupper(C) ? C - 'A' + 'a' : C; }
int __vkcc_toupper(int C) { return __vkcc_islower(C) ? C - 'a' + 'A' : C; }

int __vkcc_abs(int N) { return N < 0 ? -N : N; }
long __vkcc_labs(long N) { return N < 0 ? -N : N; }
long __vkcc_llabs(long N) { return __vkcc_labs(N); }

// A struct is returned through the first argument, as in a kernel's own code.
void __vkcc_div(Quotient<int> *Result, int A, int B) { *Result = {A / B, A % B}; }
void __vkcc_ldiv(Quotient<long> *Result, long A, long B) { *Result = {A / B, A % B}; }
void __vkcc_lldiv(Quotient<long> *Result, long A, long B) { __vkcc_ldiv(Result, A, B); }
}
