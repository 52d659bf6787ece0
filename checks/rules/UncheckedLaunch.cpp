#include "rules/Rules.h"

#include "rules/Fixes.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {

namespace {

constexpr const char *PyTorchHandler = "C10_CUDA_CHECK";

/// The file's own habit comes first, unless that is PyTorch's by another name.
std::string handlerFor(const RuleContext &C) {
  const std::string &Own = C.P.ErrorHandler;
  const bool CanUseOwn = !Own.empty() && !isDefinedAfter(Own, C.L.Syntax.Whole);
  if (C.Options.UsesPyTorch && (!CanUseOwn || Own == "AT_CUDA_CHECK"))
    return PyTorchHandler;
  return CanUseOwn ? Own : "";
}

Lines checkWith(const std::string &Handler) {
  if (Handler == PyTorchHandler)
    return {"C10_CUDA_KERNEL_LAUNCH_CHECK();"};
  if (!Handler.empty())
    return {Handler + "(cudaGetLastError());"};
  return {"if (cudaError_t launchError = cudaGetLastError()) {",
          "\tfprintf(stderr, \"launch failed: %s\\n\", "
          "cudaGetErrorString(launchError));",
          "\tabort();", "}"};
}

Fix addCheck(const RuleContext &C) {
  const LaunchSyntax &Syntax = C.L.Syntax;
  if (Syntax.IsDriverCall)
    return {.Where = locate(Syntax.Whole),
            .Message = "compare the result with 'CUDA_SUCCESS'"};
  const std::string Handler = handlerFor(C);
  const Lines Check = checkWith(Handler);
  Fix Added{.Where = locate(Syntax.Whole),
            .Message =
                Handler.empty()
                    ? "test the result of 'cudaGetLastError()' after the launch"
                    : "add '" + Check.front() + "' after the launch",
            .Safe = true,
            .KeepsMeaning = true};
  if (!Syntax.Statement.valid() || C.L.FromDevice)
    return Added;
  if (Syntax.IsApiCall && !Handler.empty()) {
    Added.Message = "pass the result to '" + Handler + "'";
    Added.Edits = {replaceWith(Syntax.Whole.front(), Handler + "("),
                   replaceWith(Syntax.Whole.back(), ")")};
  } else {
    Added.Edits = insertBeside(Syntax, {}, Check);
  }
  if (Handler.empty())
    addInclude(Added, Syntax.Whole, "stdio");
  else if (Handler == PyTorchHandler &&
           !includes(Syntax.Whole, "ATen/cuda/CUDAContext"))
    addInclude(Added, Syntax.Whole, "c10/cuda/CUDAException");
  return Added;
}

} // namespace

void checkUncheckedLaunch(RuleContext &C) {
  Obligation Duty{.Claim = "its error status is looked at",
                  .Fault = 0,
                  .About = Obligation::Host};
  if (C.L.CheckCaveat)
    Duty.Provisos = {{*C.L.CheckCaveat}};
  if (C.L.Unchecked.empty())
    C.check(Duty);
  for (const UncheckedPath &Path : C.L.Unchecked) {
    Duty.Fault = Path.Condition;
    const Ruling Ruled = C.J.ruleOnPath(Duty);
    C.record(Duty, Ruled);
    if (!Ruled.Found)
      continue;
    Diagnosis &D = C.report(
        C.L.Syntax.Whole,
        C.L.Syntax.IsApiCall
            ? formatv("the status that the launch of {0} returns is ignored",
                      C.kernelName())
                  .str()
            : formatv("the launch of {0} is not checked for errors",
                      C.kernelName())
                  .str(),
        *Ruled.Found);
    D.forAllInputs();
    if (Path.Discarded.valid() && !C.L.Syntax.IsApiCall &&
        Path.Discarded.Begin < Path.Exit.Begin)
      D.note(Path.Discarded,
             "the status is fetched here, but not used on every path");
    else
      D.note(Path.Synchronized,
             "a synchronize does not report a launch that was rejected");
    if (!C.L.Syntax.IsDriverCall)
      D.note(Path.Exit, "this is reached without a look at cudaGetLastError()");
    D.fix(addCheck(C));
    return;
  }
}

} // namespace launchlint
