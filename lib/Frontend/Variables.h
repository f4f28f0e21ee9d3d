// The variables that the host reaches by name: those in device memory, and specialization
// constants. Each is reflected, and becomes a declaration with an attribute of Memory/Variables.h.
//
// One that cannot live on a device is an error only if a kernel uses it.
#pragma once

#include "Frontend/Unit.h"

namespace vkcc {

bool hasWrittenInitializer(const clang::VarDecl &Variable);

/// Whether `Variable` is in device memory. A const one with an initializer is a plain table
/// instead.
bool isDeviceVariable(const clang::VarDecl &Variable);

/// Whether it is such a table, outside functions and libraries. The host can read a copy of it.
bool isDeviceTable(const clang::VarDecl &Variable);

/// Whether a device variable starts with addresses, so that it can only serve as a table.
bool isAddressTable(const clang::VarDecl &Variable);

/// Whether those are all functions', in a program. It is then a variable all the same, since the
/// host reads it to pass a function to a kernel.
bool startsWithFunctions(const Unit &U, const clang::VarDecl &Variable);

/// Reflects those outside functions, whether or not a kernel uses them.
void findVariables(Unit &U);

/// For each of the reflection's variables.
std::vector<Definition> definitionsOf(const Unit &U);

/// For any variable of the module that is not shared. `Declared` gives its type in memory.
void adoptVariable(Unit &U, const clang::VarDecl &Variable, GlobalVariable &Global,
                   function_ref<Type *()> Declared);

} // namespace vkcc
