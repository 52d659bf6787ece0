launchlint_library(launchlint-support support launchlint-model)
target_include_directories(launchlint-support PUBLIC .)
launchlint_library(launchlint-project project launchlint-support launchlint-rules launchlint-link
                   launchlint-python)
launchlint_library(launchlint-parse parse launchlint-project launchlint-lower
                   clangDriver clangFrontend)
launchlint_library(launchlint-run run launchlint-parse launchlint-lint)
launchlint_library(launchlint-report report launchlint-support)
launchlint_library(launchlint-html html launchlint-report launchlint-probe)
launchlint_library(launchlint-gate gate launchlint-run launchlint-report)
launchlint_library(launchlint-fix fix launchlint-gate clangToolingCore)
launchlint_library(launchlint-prober probe launchlint-gate launchlint-fix launchlint-plan)
launchlint_library(launchlint-lsp lsp launchlint-gate launchlint-report LLVMSupportLSP)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(launchlint ${cli_sources})
target_compile_definitions(launchlint-gate PUBLIC LAUNCHLINT_VERSION="${PROJECT_VERSION}")
target_link_libraries(launchlint PRIVATE
  launchlint-lsp
  launchlint-fix
  launchlint-html
  launchlint-prober
  launchlint-run
)
add_dependencies(launchlint launchlint-replay launchlint-watch)

# What the binary reads at run time lies in ../lib/launchlint, built or installed.
set(resources ${PROJECT_BINARY_DIR}/lib/launchlint)
function(launchlint_resources from to)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${from} ${from}/*)
  foreach(file IN LISTS files)
    configure_file(${from}/${file} ${resources}/${to}/${file} COPYONLY)
  endforeach()
endfunction()
launchlint_resources(${CMAKE_CURRENT_SOURCE_DIR}/headers cuda)
launchlint_resources(${CMAKE_CURRENT_SOURCE_DIR}/html/page page)
launchlint_resources(${PROJECT_SOURCE_DIR}/licenses licenses)
launchlint_resources(${PROJECT_SOURCE_DIR}/docs/checks checks)
launchlint_resources(${PROJECT_SOURCE_DIR}/runtime_probe/trace trace)

# Headers in ${alias_folder} whose declarations another built-in header holds.
function(launchlint_header_aliases header)
  foreach(alias IN LISTS ARGN)
    file(CONFIGURE OUTPUT ${resources}/cuda/${alias_folder}/${alias} CONTENT "#include <${header}>\n")
  endforeach()
endfunction()
set(alias_folder builtin)
launchlint_header_aliases(cuda_runtime.h
  builtin_types.h cuda_pipeline.h cuda_profiler_api.h device_atomic_functions.h
  device_launch_parameters.h driver_types.h vector_functions.h)
launchlint_header_aliases(cuda_fp16.h cuda_bf16.h)
launchlint_header_aliases(cublas_v2.h cublas.h cublasLt.h)
launchlint_header_aliases(cooperative_groups.h
  cooperative_groups/memcpy_async.h cooperative_groups/reduce.h cooperative_groups/scan.h)
launchlint_header_aliases(cub/cub.cuh
  cub/block/block_load.cuh cub/block/block_reduce.cuh cub/block/block_scan.cuh
  cub/block/block_store.cuh cub/warp/warp_reduce.cuh)
launchlint_header_aliases(thrust/device_vector.h
  thrust/copy.h thrust/device_ptr.h thrust/execution_policy.h thrust/fill.h
  thrust/for_each.h thrust/functional.h thrust/generate.h thrust/host_vector.h
  thrust/scan.h thrust/sequence.h thrust/sort.h thrust/transform.h)
set(alias_folder pytorch)
launchlint_header_aliases(ATen/ATen.h
  ATen/AccumulateType.h ATen/DeviceGuard.h ATen/NativeFunctions.h ATen/OpMathType.h
  ATen/Tensor.h ATen/TensorUtils.h ATen/ceil_div.h ATen/core/Tensor.h
  ATen/core/TensorAccessor.h ATen/cuda/Atomic.cuh ATen/cuda/CUDAApplyUtils.cuh
  ATen/cuda/CUDAContext.h ATen/cuda/DeviceUtils.cuh ATen/cuda/Exceptions.h THC/THCAtomics.cuh
  ATen/ArrayRef.h ATen/Functions.h ATen/Generator.h ATen/Scalar.h ATen/ScalarType.h
  ATen/core/TensorBase.h ATen/cuda/CUDAGeneratorImpl.h ATen/cuda/CUDAGraphsUtils.cuh
  ATen/cuda/CUDAUtils.h ATen/cuda/NumericLimits.cuh ATen/cuda/detail/IndexUtils.cuh
  ATen/native/cuda/KernelUtils.cuh THC/THCDeviceUtils.cuh
  ATen/cuda/detail/TensorInfo.cuh)
launchlint_header_aliases(torch/csrc/stable/tensor.h
  torch/csrc/stable/accelerator.h torch/csrc/stable/library.h torch/csrc/stable/ops.h
  torch/csrc/inductor/aoti_torch/c/shim.h torch/headeronly/core/ScalarType.h
  torch/headeronly/util/Exception.h torch/headeronly/util/shim_utils.h)
launchlint_header_aliases(c10/launchlint_core.h
  c10/core/ScalarType.h c10/cuda/CUDAException.h c10/cuda/CUDAGuard.h c10/cuda/CUDAStream.h
  c10/macros/Macros.h c10/util/BFloat16.h c10/util/Exception.h c10/util/Half.h
  c10/util/Optional.h c10/util/complex.h c10/core/DeviceGuard.h c10/cuda/CUDACachingAllocator.h
  c10/util/ArrayRef.h c10/util/Float8_e4m3fn.h c10/util/Float8_e5m2.h)
launchlint_header_aliases(torch/extension.h
  torch/all.h torch/library.h torch/python.h torch/script.h torch/serialize/tensor.h
  torch/torch.h torch/types.h torch/version.h)
launchlint_header_aliases(pybind11/pybind11.h
  pybind11/functional.h pybind11/numpy.h pybind11/stl.h torch/csrc/utils/pybind.h)

# Clang's own headers, less its CUDA wrappers and those of other processors.
file(GLOB clang_headers ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include/*.h)
list(FILTER clang_headers EXCLUDE REGEX
  "/(__clang_|altivec|arm_(cde|mve)|hexagon|hvx|opencl|riscv|vecintrin|velintrin)[^/]*$")
if(NOT CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64")
  list(FILTER clang_headers EXCLUDE REGEX "/arm_[^/]*$")
endif()
file(COPY ${clang_headers} DESTINATION ${resources}/include)

add_subdirectory(tidy)

install(TARGETS launchlint RUNTIME DESTINATION bin)
install(DIRECTORY ${resources} DESTINATION lib USE_SOURCE_PERMISSIONS)
