// Experiments on what the host does around a launch.

#include "runtime_probe/plan/Planner.h"

#include "llvm/ADT/bit.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchlint {
namespace {

/// Neither half of it as a double is near it as a float.
constexpr double SampleReal = 2.5;

int64_t bitsOf(double Value, unsigned Bytes) {
  return Bytes == sizeof(double)
             ? llvm::bit_cast<int64_t>(Value)
             : llvm::bit_cast<uint32_t>(static_cast<float>(Value));
}

} // namespace

Experiment Planner::overtaking() {
  auto IsResult = [](const Region &R) { return R.Written && R.Bytes > 0; };
  std::optional<int64_t> Shared;
  if (Why.Event)
    for (const Buffer *Data : {Why.Event->Source, Why.Event->Target})
      if (const auto Position = Now.regionOf(Data);
          Position && IsResult(AsWritten.Regions[*Position]))
        Shared = Position;
  const auto First = llvm::find_if(AsWritten.Regions, IsResult);
  if (First == AsWritten.Regions.end())
    return noExperiment("the kernel writes nothing that could be watched");
  Experiment Plan =
      start(Method::Overtaking, "the kernel's stream busy, and its result "
                                "read on a non-blocking one");
  Plan.Subject.Target = Shared.value_or(First - AsWritten.Regions.begin());
  Replay Patient = Plan.Subject;
  Patient.WaitsForKernel = true;
  Plan.Controls.push_back({"with a wait between", std::move(Patient)});
  Plan.BlindSpot = "it may not have changed this data";
  return Plan;
}

Experiment Planner::transfer() {
  const std::optional<int64_t> Moved = Found.Witness.getInteger("bytes"),
                               Room =
                                   Found.Witness.getInteger("allocatedBytes");
  if (!Moved || !Room || *Room <= 0)
    return noExperiment("only a wrong size can be tried");
  Experiment Plan{Method::Transfer,
                  llvm::formatv("with {0} bytes allocated", *Room),
                  {.Regions = {{.Bytes = *Room, .ElementBytes = 1}},
                   .TargetBytes = *Moved}};
  Plan.Controls.push_back({"with the allocation's size", Plan.Subject});
  Plan.Controls.back().Run.TargetBytes = *Room;
  Plan.BlindSpot = "the device may round an allocation up";
  return Plan;
}

Experiment Planner::wrongArgument() {
  const auto Wrong = llvm::find_if(*L.Mismatches, [&](const auto &Each) {
    return Each.Parameter && Each.Given.Bytes > 0 &&
           std::cmp_equal(*Each.Parameter,
                          Found.Witness.getInteger("parameter").value_or(-1));
  });
  if (Wrong == L.Mismatches->end())
    return noExperiment("only an argument of the wrong type can be tried");
  const Field &Given = Wrong->Given,
              &Wanted = L.Arguments[*Wrong->Parameter].Fields.front();
  const int64_t Whole = Now.valueOf(Given.Value).value_or(2);
  const double Real =
      Given.Type == Element::Real ? SampleReal : static_cast<double>(Whole);
  auto Passing = [&](int64_t Bits) {
    Replay Run = AsWritten;
    for (Scalar &S : Run.Scalars)
      if (std::cmp_equal(S.Parameter, *Wrong->Parameter))
        S.Bits = Bits;
    return Run;
  };
  int64_t Raw = Given.Type == Element::Real ? bitsOf(Real, Given.Bytes) : Whole;
  // The kernel also gets what lies after a shorter variable.
  if (Given.Bytes < Wanted.Bytes)
    Raw |= int64_t{1} << (CHAR_BIT * Given.Bytes);
  return {
      Method::Comparison,
      "with the argument's bytes unconverted",
      Passing(Raw),
      {{"the converted argument",
        Passing(Wanted.Type == Element::Real ? bitsOf(Real, Wanted.Bytes)
                                             : static_cast<int64_t>(Real))}}};
}

} // namespace launchlint
