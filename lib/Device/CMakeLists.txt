# Support code that runs on the device, as one bitcode file that the compiler embeds.
set(sources Complex.cpp DotProducts.cpp Exact.cpp FastMath.cpp Float16.cpp Float64.cpp Heap.cpp
  Int64.cpp Math.cpp String.cpp Watch.cpp)

set(modules)
foreach(source IN LISTS sources)
  cmake_path(REPLACE_EXTENSION source .bc OUTPUT_VARIABLE module)
  add_custom_command(OUTPUT ${module}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ --target=nvptx64-nvidia-cuda -march=sm_52
      -std=c++20 -O2 -Wall -Wextra -Werror -ffreestanding -nostdlibinc -nogpulib
      -fno-builtin -fno-math-errno -ffp-contract=off -fno-exceptions -fno-rtti -fno-ident
      -fno-convergent-functions -fno-strict-aliasing -fno-vectorize -fno-slp-vectorize
      -fno-jump-tables -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=
      -Xclang -disable-llvm-passes -I${PROJECT_SOURCE_DIR}/include
      -MD -MF ${module}.d -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${module}
    DEPENDS ${source}
    DEPFILE ${module}.d
    COMMENT "Building device code ${source}"
    VERBATIM)
  list(APPEND modules ${module})
endforeach()

# Not default<O2>: that runs the NVPTX target's own passes, and its aggressive-instcombine turns
# long multiplication into 128-bit arithmetic.
set(simplify "function(sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)")
set(passes "internalize,globaldce,function(lower-expect),${simplify}"
  "function(loop(loop-rotate,loop-unroll-full)),${simplify}"
  "cgscc(inline,function-attrs,${simplify}),globalopt,${simplify},function(adce),globaldce")
list(JOIN passes "," passes)

add_custom_command(OUTPUT device.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link ${modules} -o linked.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt -passes=${passes} -internalize-public-api-list=__vkcc_*
    -inline-threshold=100000 linked.bc -o device.bc
  DEPENDS ${modules}
  COMMENT "Linking device.bc"
  VERBATIM)
add_custom_target(vkcc-device-bitcode DEPENDS device.bc)

# The routines of inline PTX are compiled as a CUDA file is. Their blocks must stay in clang's
# order, so they get only the simplest passes.
foreach(name Ptx PtxMatrices)
  add_custom_command(OUTPUT ${name}.bc
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/clang++ -std=c++20 -O2 -Wall -Wextra -Werror
      -Wno-unused-parameter -D__VKCC__ -D__VKCC_FULL_PRELUDE__ -U_FORTIFY_SOURCE -fwrapv
      -fconvergent-functions -fno-math-errno -ffp-contract=off -fno-strict-float-cast-overflow
      -fno-strict-aliasing -fno-exceptions -fno-threadsafe-statics -fno-stack-protector -fno-pic
      -fno-pie -fno-ident -ffile-prefix-map=${PROJECT_SOURCE_DIR}/= -Xclang -disable-lifetime-markers
      -Xclang -disable-llvm-passes -isystem ${PROJECT_SOURCE_DIR}/include -MD -MF ${name}.bc.d
      -MT ${name}.bc -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp -o ${name}.bc
    DEPENDS ${name}.cpp
    DEPFILE ${name}.bc.d
    COMMENT "Building device code ${name}.cpp"
    VERBATIM)
endforeach()
add_custom_command(OUTPUT ptx.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-link Ptx.bc PtxMatrices.bc -o ptx-plain.bc
  COMMAND ${LLVM_TOOLS_BINARY_DIR}/opt
    "-passes=always-inline,function(sroa<preserve-cfg>,instsimplify),globaldce" ptx-plain.bc -o ptx.bc
  DEPENDS Ptx.bc PtxMatrices.bc
  COMMENT "Linking ptx.bc"
  VERBATIM)
add_custom_target(vkcc-ptx-bitcode DEPENDS ptx.bc)
