#include "rules/Rules.h"

#include "judge/Overrun.h"

namespace launchlint {

namespace {

void checkLimit(RuleContext &C) {
  const Launch &L = C.L;
  const Expr Total = L.SharedBytes + (L.Body ? L.Body->StaticSharedBytes : 0);
  // With no architecture named, only what no device offers is too much.
  const Int Available = Int(C.arch().OptInKiB) * 1024;
  const Int Everywhere = C.Options.OldestArch
                             ? Int(C.Options.OldestArch->OptInKiB) * 1024
                             : DefaultSharedBytes;
  const Expr Unavailable = Total > Available;
  const Expr NotAllowed =
      Total > DefaultSharedBytes && L.SharedBytes > L.SharedOptIn;
  // The attribute also lowers the limit, and a request for too much is refused.
  const Expr Asked =
      L.OwnOptIn.has(kind::Hardware | kind::Opaque) ? 0 : L.OwnOptIn;
  const Expr AskedTooLittle = Asked > 0 && L.SharedBytes > Asked;
  const Expr AskedTooMuch =
      Total > DefaultSharedBytes && Asked + (Total - L.SharedBytes) > Available;
  const Expr Fault =
      Unavailable || NotAllowed ||
      (Asked.is(0) || Asked == L.SharedBytes ? 0
                                             : AskedTooLittle || AskedTooMuch);
  if (Total.is(0))
    return;
  std::optional<Witness> Found = C.check(
      {.Claim = "the shared memory is within the limit",
       .Where = L.Syntax.SharedBytes,
       .Fault = Fault,
       .About = Obligation::SizeLimit,
       .Provisos = {
           {unknownBecause("the kernel's own shared memory is not known"),
            !L.Body || !L.Body->Gap.empty()},
           {assuming("the call that opts in is made for this kernel"),
            L.OptInIsPresumed && Total > DefaultSharedBytes},
           {assuming(formatv("the device is an sm_{0}", C.arch().Capability)),
            Total > Everywhere}}});
  if (!Found)
    return;
  const Assignment &Values = Found->Values;
  const bool Impossible = Values.holds(Unavailable);
  std::string Limit =
      formatv("the limit without opting in is {0}", DefaultSharedBytes);
  if (Impossible)
    Limit = formatv("sm_{0} has at most {1} for a block", C.arch().Capability,
                    Available);
  else if (Values.holds(AskedTooMuch))
    Limit = formatv("opting in to {0} fails, as sm_{1} has at most {2} for a "
                    "block",
                    Values.at(Asked), C.arch().Capability, Available);
  else if (Values.holds(L.SharedOptIn > 0))
    Limit = formatv("the kernel has opted in to only {0}",
                    Values.at(L.SharedOptIn));
  const std::string Rejected = C.with(Values, Total) + "the launch is rejected";
  const std::string Message =
      formatv("the launch needs {0} bytes of shared memory; {1}",
              Values.at(Total), Limit);
  // The arms of a switch often share one size.
  Span Computed;
  walk(L.SharedBytes, [&](Expr E) {
    if (!Computed.valid() && C.spelling(E))
      Computed = C.spelling(E)->Whole;
    return !Computed.valid();
  });
  C.report(L.Syntax.SharedBytes, Message, std::move(*Found), Fault)
      .causedAt(Computed.valid() ? Computed : L.Syntax.Whole)
      .note(L.Syntax.Whole, Rejected)
      .advise(L.Syntax.Whole,
              Impossible ? "use smaller tiles"
              : Values.holds(Asked > 0)
                  ? "opt in to the size that the launch passes"
                  : "call cudaFuncSetAttribute with "
                    "cudaFuncAttributeMaxDynamicSharedMemorySize first");
}

void checkIndexing(RuleContext &C) {
  for (const Access *Use : C.accesses()) {
    if (Use->Target->Where != Space::DynamicShared)
      continue;
    const std::optional<Shown<Overrun>> &Past = C.overrun(*Use);
    if (!Past || Past->BeforeStart || Past->Dimension)
      continue;
    const Assignment Values = Past->Found.Values.fork();
    const Assignment Scenario = Values.fork(kind::Varying);
    Int Needed = Values.at(Use->Offset) + Use->Bytes;
    if (std::optional<Assignment> Top = findGreatest(
            Use->Offset, C.A.started() && Use->Guard, Scenario, C.A.budget()))
      Needed = std::max(Needed, Top->at(Use->Offset) + Use->Bytes);

    C.report(C.L.Syntax.SharedBytes,
             formatv("the launch gives {0} bytes of dynamic shared memory, but "
                     "{1} uses at least {2}",
                     Values.at(C.L.SharedBytes), C.kernelName(), Needed),
             Past->Found, Past->Fault)
        .upsets({Effects::SharedSize})
        .about(*Use, C.L.SharedBytes)
        .note(Use->Where,
              formatv("{0}{1} reaches byte {2} here",
                      C.with(Values, {C.L.SharedBytes, Use->Offset}),
                      C.thread(Values), Values.at(Use->Offset)))
        .advise(C.L.Syntax.Whole, "pass the size in bytes, not elements, as "
                                  "the third launch argument");
    return;
  }
}

} // namespace

void checkSharedMemorySize(RuleContext &C) {
  checkLimit(C);
  checkIndexing(C);
}

} // namespace launchlint
