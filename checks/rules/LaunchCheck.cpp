// The fixes that add an error check to a launch.
#include "rules/Fixes.h"

#include "llvm/Support/Path.h"

namespace launchlint {
namespace {

Fix after(const LaunchSyntax &Syntax, const Lines &Check) {
  return {.Where = locate(Syntax.Whole),
          .Message = "add '" + Check.front() + "' after the launch",
          .Safe = true,
          .Edits = Syntax.Statement.valid() ? insertBeside(Syntax, {}, Check)
                                            : std::vector<Edit>(),
          .KeepsMeaning = true};
}

/// Valid as C too.
Fix plainCheck(const LaunchSyntax &Syntax) {
  Fix Added = after(Syntax, {"if (cudaPeekAtLastError() != cudaSuccess) {",
                             "\tfprintf(stderr, \"launch failed: %s\\n\", "
                             "cudaGetErrorString(cudaGetLastError()));",
                             "\tabort();", "}"});
  Added.Message = "test the result of 'cudaGetLastError()' after the launch";
  // nvcc includes <stdlib.h> by itself.
  if (llvm::sys::path::extension(Syntax.Whole.File->Path).starts_with(".cu"))
    addIncludes(Added, Syntax.Whole, {"stdio"});
  else
    addIncludes(Added, Syntax.Whole, {"stdio", "stdlib"});
  return Added;
}

/// A header may have includers that are built without PyTorch.
bool isBuiltWithPyTorch(const RuleContext &C) {
  const SourceFile &File = *C.L.Syntax.Whole.File;
  return C.Options.UsesPyTorch &&
         (llvm::sys::path::extension(File.Path) == ".cu" ||
          llvm::any_of(
              std::array{"at::", "c10::", "torch::", "AT_DISPATCH"},
              [&](const char *Name) { return File.Text.contains(Name); }));
}

Fix pyTorchCheck(const LaunchSyntax &Syntax) {
  Fix Added = after(Syntax, {"C10_CUDA_KERNEL_LAUNCH_CHECK();"});
  if (!includes(Syntax.Whole, "ATen/cuda/CUDAContext"))
    addIncludes(Added, Syntax.Whole, {"c10/cuda/CUDAException"});
  return Added;
}

} // namespace

std::vector<Fix> checkLaunch(const RuleContext &C) {
  const LaunchSyntax &Syntax = C.L.Syntax;
  if (Syntax.IsDriverCall)
    return {{.Where = locate(Syntax.Whole),
             .Message = "compare the result with 'CUDA_SUCCESS'"}};
  if (!Syntax.Whole.valid())
    return {};
  std::vector<Fix> Ways;
  const std::string &Evident = C.P.ErrorHandler;
  if (const std::string &Named = C.Options.LaunchCheck; !Named.empty()) {
    Ways.push_back(after(Syntax, {Named}));
  } else if (isBuiltWithPyTorch(C)) {
    Ways.push_back(pyTorchCheck(Syntax));
  } else if (!Evident.empty() && !isDefinedAfter(Evident, Syntax.Whole)) {
    Ways.push_back(after(Syntax, {Evident + "(cudaGetLastError());"}));
    Ways.back().require(false, "'" + Evident +
                                   "' only looks like the project's error "
                                   "handler; name it under 'error-handlers'");
  }
  Ways.push_back(plainCheck(Syntax));
  Ways.back().require(Ways.size() == 1,
                      "the project handles errors in a way of its own");
  for (Fix &Way : Ways)
    Way.require(
        !volume(C.L.Grid).is(0),
        "the grid is empty, and the program may count on nothing happening");
  if (!Syntax.Statement.valid() || C.L.FromDevice)
    return {{.Where = Ways.front().Where, .Message = Ways.front().Message}};

  return Ways;
}

} // namespace launchlint
