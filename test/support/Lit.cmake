find_program(VKCC_LIT lit HINTS ${VKCC_LLVM_PREFIX}/bin REQUIRED)
find_program(VKCC_FILECHECK FileCheck HINTS ${VKCC_LLVM_PREFIX} PATH_SUFFIXES bin libexec/llvm
  REQUIRED)

# vkcc_add_lit_suite(<directory>)
#
# Adds the test lit.<name>. `lit <build>/test/<name>/<file>` runs one file of it.
function(vkcc_add_lit_suite source_root)
  cmake_path(GET source_root FILENAME name)
  cmake_path(GET VKCC_LIT PARENT_PATH llvm_tools)
  cmake_path(GET VKCC_FILECHECK PARENT_PATH check_tools)
  cmake_path(GET VKCC_SPIRV_VAL PARENT_PATH spirv_tools)
  cmake_path(GET vkcc_test_compiler PARENT_PATH compiler_tools)
  set(exec_root ${CMAKE_CURRENT_BINARY_DIR}/${name})
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/lit.site.cfg.py.in ${exec_root}/lit.site.cfg.py
    @ONLY)
  add_test(NAME lit.${name}
    COMMAND ${VKCC_LIT} --workers=1 --succinct --verbose --show-unsupported ${exec_root})
  set_tests_properties(lit.${name} PROPERTIES TIMEOUT 900)
endfunction()
