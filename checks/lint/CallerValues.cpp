#include "lint/CallerValues.h"

#include "contract/Contract.h"
#include "model/Linear.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>
#include <set>

namespace launchlint {
namespace {

/// For one linted file. Each may take a parse.
constexpr size_t MaxSummaries = 48;

bool limitsAnything(const PassedValues &Values) {
  return Values.Multiple != 1 || Values.Most < LargestOrdinary;
}

} // namespace

const CallSummary &CallerValues::summaryOf(const std::string &File,
                                           const std::string &Name) {
  const auto [Entry, IsNew] = Summaries.try_emplace({File, Name});
  if (!IsNew || Summaries.size() > MaxSummaries)
    return Entry->second;
  auto Make = [&](const ir::Module &In) {
    return llvm::formatv("{0}", toJSON(summariseCalls(In, Name))).str();
  };
  Entry->second = llvm::expectedToOptional(
                      llvm::json::parse<CallSummary>(
                          File == Link.own().Path
                              ? Make(Link.own())
                              : Link.source().summaryOf(File, Name, Make)))
                      .value_or(CallSummary());
  return Entry->second;
}

PassedValues CallerValues::valuesOf(const CallSummary::Argument &Passed,
                                    const FunctionFamily &Caller,
                                    const std::string &File) {
  PassedValues Values = Passed.Own;
  if (Passed.Factors.empty())
    return Values;
  Int Multiple = Passed.Scale, Most = Passed.Scale;
  Values.AreConstants = true;
  for (const Slot From : Passed.Factors) {
    const PassedValues Above = passedTo(Caller, File, From).All;
    if (Multiple * Above.Multiple <= INT32_MAX)
      Multiple *= Above.Multiple;
    Most = Above.Least < 0 && Passed.Factors.size() > 1
               ? INT64_MAX
               : Int64.range().clamp(Most * Above.Most);
    Values.AreConstants &= Above.AreConstants;
  }
  Values.Multiple = std::lcm(Values.Multiple, static_cast<int64_t>(Multiple));
  Values.Most = std::min(Values.Most, static_cast<int64_t>(Most));
  return Values;
}

/// None as soon as one caller may pass anything.
std::optional<CallerValues::Joined>
CallerValues::join(const FunctionFamily &Callee, const std::string &File,
                   Slot To) {
  std::set<std::string> Files;
  if (Callee.IsPrivate)
    Files.insert(File);
  else
    for (const Mention &Each : Link.usersOf(Callee.Name))
      if (Each.MayUse)
        Files.insert(Each.IsHeader ? Link.source().unitFor(Each.File)
                                   : Each.File);
  std::optional<Joined> Sum;
  for (const std::string &Each : Files) {
    const CallSummary &Summary = summaryOf(Each, Callee.Name);
    if (!Summary.IsComplete)
      return std::nullopt;
    for (const CallSummary::Site &Call : Summary.Calls) {
      if (Call.Callee.QualifiedName != Callee.QualifiedName ||
          Call.Callee.Parameters != Callee.Parameters)
        continue;
      const auto Passed =
          std::ranges::find(Call.Arguments, To, &CallSummary::Argument::To);
      if (Passed == Call.Arguments.end())
        return std::nullopt;
      const PassedValues Own = valuesOf(*Passed, Call.Caller, Each);
      if (!Sum)
        Sum = {Own, Call.Line > 0 ? Location{Each, Call.Line, 1, Call.Line, 1}
                                  : Location()};
      PassedValues &All = Sum->All;
      All = {std::min(All.Least, Own.Least), std::max(All.Most, Own.Most),
             std::gcd(All.Multiple, Own.Multiple),
             All.AreConstants && Own.AreConstants};
      if (!limitsAnything(All))
        return std::nullopt;
    }
  }
  return Sum;
}

CallerValues::Joined CallerValues::passedTo(const FunctionFamily &Callee,
                                            const std::string &File, Slot To) {
  // A function that calls itself finds that it may be given anything.
  const auto [Entry, IsNew] =
      Known.try_emplace({Callee, Callee.IsPrivate ? File : "", To});
  if (IsNew && !Callee.IsOpen)
    Entry->second = join(Callee, File, To).value_or(Joined());
  return Entry->second;
}

std::vector<KeptByCallers> CallerValues::keptFor(const Launch &L,
                                                 const LaunchOrigin &Origin) {
  const ir::Function &Entry = *Origin.Stack.front();
  std::vector<KeptByCallers> Kept;
  for (const auto &[Input, From] : Origin.Passed) {
    // A flag picks a path, and is no precondition of any.
    if (Input.range().Hi <= UINT8_MAX)
      continue;
    const auto [All, First] =
        passedTo(FunctionFamily::of(Entry), Entry.In->Path, From);
    // A test that merely passes constants rules nothing out for a library.
    if (All.AreConstants && !Link.isProgram())
      continue;
    if (All.Least == All.Most) {
      Kept.push_back({equal(Input, All.Most), First});
      continue;
    }
    if (All.Multiple > 1 && multipleIn(Input, L.Condition) % All.Multiple != 0)
      Kept.push_back({equal(Input % All.Multiple, 0), First});
    if (All.Most < LargestOrdinary &&
        boundWhere(Input, L.Condition, {}).Hi > All.Most)
      Kept.push_back({Input <= All.Most, First});
  }
  return Kept;
}

} // namespace launchlint
