# Headers for the parts of CUDA that vkcc leaves out. In a program, each is an error that says so. A
# kernel that is compiled alone may have host code beside it that includes one.
function(vkcc_leave_out part instead)
  foreach(header IN LISTS ARGN)
    file(WRITE ${PROJECT_BINARY_DIR}/${vkcc_cuda_root}/include/${header}
      "#if !defined(__VKCC__) || defined(__VKCC_PROGRAM__)\n"
      "#error \"vkcc does not have ${part}; ${instead}\"\n"
      "#endif\n")
  endforeach()
endfunction()

set(instead "use a library on the host, or kernels of your own")
vkcc_leave_out(cuFFT "${instead}" cufft.h cufftXt.h cufftw.h)
vkcc_leave_out(cuSPARSE "${instead}" cusparse.h cusparse_v2.h)
vkcc_leave_out(cuSOLVER "${instead}" cusolverDn.h cusolverSp.h cusolverRf.h cusolverMg.h)
vkcc_leave_out(NVRTC "compile the kernels ahead of time" nvrtc.h nvJitLink.h)
vkcc_leave_out("graphics interop" "copy through the host's memory"
  cuda_gl_interop.h cuda_egl_interop.h cuda_vdpau_interop.h cudaGL.h cudaEGL.h)
