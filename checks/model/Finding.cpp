#include "model/Finding.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using llvm::json::Object;
using llvm::json::ObjectMapper;
using llvm::json::Path;
using llvm::json::Value;

namespace launchlint {

const char *nameOf(Verdict Value) {
  return std::array{"proved", "assumed", "unknown",
                    "violated"}[static_cast<int>(Value)];
}

const char *nameOf(Severity Value) {
  return std::array{"error", "warning", "remark"}[static_cast<int>(Value)];
}
const char *nameOf(Certainty Value) {
  return std::array{"definite", "possible", "extreme"}[static_cast<int>(Value)];
}
const char *nameOf(Coverage Value) {
  return std::array{"analysed", "partial", "skipped"}[static_cast<int>(Value)];
}

Location locate(const Span &Where) {
  if (!Where.valid())
    return {};
  auto [Line, Column] = Where.File->position(Where.Begin);
  auto [EndLine, EndColumn] = Where.File->position(Where.End);
  return {Where.File->Path, Line, Column, EndLine, EndColumn};
}

namespace {

/// In the order that reports give them.
constexpr std::array AllVerdicts{Verdict::Proved, Verdict::Assumed,
                                 Verdict::Violated, Verdict::Unknown};

Object withLocation(const Location &Where, Object Fields) {
  Fields["file"] = packed(Where.File);
  Fields["line"] = Where.Line;
  Fields["column"] = Where.Column;
  Fields["endLine"] = Where.EndLine;
  Fields["endColumn"] = Where.EndColumn;
  return Fields;
}

bool mapLocation(ObjectMapper &Fields, Location &Where) {
  return Fields && mapPacked(Fields, "file", Where.File) &&
         Fields.map("line", Where.Line) && Fields.map("column", Where.Column) &&
         Fields.map("endLine", Where.EndLine) &&
         Fields.map("endColumn", Where.EndColumn);
}

template <typename Enum>
bool mapEnum(ObjectMapper &Fields, llvm::StringLiteral Key, Enum &Out,
             int Count = 3) {
  std::string Name;
  if (!Fields.map(Key, Name))
    return false;
  for (int I = 0; I < Count; ++I)
    if (Out = static_cast<Enum>(I); Name == nameOf(Out))
      return true;
  return false;
}

} // namespace

static Value toJSON(const Location &Where) { return withLocation(Where, {}); }
static bool fromJSON(const Value &Json, Location &Where, Path At) {
  ObjectMapper Fields(Json, At);
  return mapLocation(Fields, Where);
}

static Value toJSON(const Note &N) {
  return withLocation(N.Where, Object{{"message", asUtf8(N.Message)}});
}
static bool fromJSON(const Value &Json, Note &N, Path At) {
  ObjectMapper Fields(Json, At);
  return mapLocation(Fields, N.Where) && Fields.map("message", N.Message);
}

static Value toJSON(const Edit &E) {
  return Object{{"file", packed(E.File)},
                {"offset", E.Offset},
                {"length", E.Length},
                {"replacement", packed(E.Replacement)}};
}
static bool fromJSON(const Value &Json, Edit &E, Path At) {
  ObjectMapper Fields(Json, At);
  return Fields && mapPacked(Fields, "file", E.File) &&
         Fields.map("offset", E.Offset) && Fields.map("length", E.Length) &&
         mapPacked(Fields, "replacement", E.Replacement);
}

static Value toJSON(const Fix &F) {
  return withLocation(F.Where, Object{{"message", asUtf8(F.Message)},
                                      {"safe", F.Safe},
                                      {"whyUnsafe", asUtf8(F.WhyUnsafe)},

                                      {"keepsMeaning", F.KeepsMeaning},
                                      {"edits", F.Edits}});
}
static bool fromJSON(const Value &Json, Fix &F, Path At) {
  ObjectMapper Fields(Json, At);
  return mapLocation(Fields, F.Where) && Fields.map("message", F.Message) &&
         Fields.map("safe", F.Safe) &&
         Fields.mapOptional("whyUnsafe", F.WhyUnsafe) &&

         Fields.mapOptional("keepsMeaning", F.KeepsMeaning) &&
         Fields.map("edits", F.Edits);
}

static llvm::json::Array textsOf(llvm::ArrayRef<std::string> Texts) {
  return llvm::json::Array(llvm::map_range(Texts, asUtf8));
}

static llvm::json::Array messagesOf(llvm::ArrayRef<Note> Notes) {
  return llvm::json::Array(llvm::map_range(
      Notes, [](const Note &Each) { return asUtf8(Each.Message); }));
}

static Value toJSON(const CallingContext &Known) {
  return Object{{"callers", Known.Callers},
                {"kernel", asUtf8(Known.Kernel)},
                {"grid", asUtf8(Known.Grid)},
                {"block", asUtf8(Known.Block)},
                {"sharedBytes", asUtf8(Known.SharedBytes)},
                {"buffers", messagesOf(Known.Buffers)},
                {"assumptions", messagesOf(Known.Assumptions)},
                {"extents", Known.Buffers},
                {"stated", Known.Assumptions},
                {"evident", Known.Evident}};
}
static bool fromJSON(const Value &Json, CallingContext &Known, Path At) {
  ObjectMapper Fields(Json, At);
  return Fields && Fields.map("callers", Known.Callers) &&
         Fields.map("kernel", Known.Kernel) && Fields.map("grid", Known.Grid) &&
         Fields.map("block", Known.Block) &&
         Fields.map("sharedBytes", Known.SharedBytes) &&
         Fields.map("extents", Known.Buffers) &&
         Fields.map("stated", Known.Assumptions) &&
         Fields.map("evident", Known.Evident);
}

static Value toJSON(const Outcome &Each) {
  return Object{{"check", Each.Check},
                {"claim", asUtf8(Each.Claim)},
                {"line", Each.Line},
                {"outcome", nameOf(Each.Result)},
                {"detail", asUtf8(Each.Detail)}};
}

static bool fromJSON(const Value &Json, Outcome &Each, Path At) {
  ObjectMapper Fields(Json, At);
  return Fields && Fields.map("check", Each.Check) &&
         Fields.map("claim", Each.Claim) && Fields.map("line", Each.Line) &&
         mapEnum(Fields, "outcome", Each.Result, AllVerdicts.size()) &&
         Fields.map("detail", Each.Detail);
}

Value toJSON(const Finding &F) {
  Object Fields =
      withLocation(F.Where, Object{{"check", F.Check},
                                   {"severity", nameOf(F.Level)},
                                   {"certainty", nameOf(F.Sureness)},
                                   {"message", asUtf8(F.Message)},
                                   {"notes", F.Notes},
                                   {"fixes", F.Fixes},
                                   {"witness", Object(F.Witness)},
                                   {"launch", F.Launch},
                                   {"kernel", asUtf8(F.Kernel)},
                                   {"kernelBody", F.KernelBody}});
  if (!F.CallerFiles.empty())
    Fields["callerFiles"] = packed(F.CallerFiles);
  if (!F.Fallbacks.empty())
    Fields["fallbacks"] = F.Fallbacks;
  if (!F.EntryPoint.empty())
    Fields["entryPoint"] = asUtf8(F.EntryPoint);
  if (!F.AlsoAt.empty())
    Fields["alsoAt"] = F.AlsoAt;
  if (!F.InMacros.empty())
    Fields["inMacros"] = F.InMacros;
  if (F.FollowsFrom)
    Fields["followsFrom"] = *F.FollowsFrom;
  if (F.Cause)
    Fields["cause"] = *F.Cause;
  if (!F.Fingerprint.empty())
    Fields["fingerprint"] = F.Fingerprint;
  if (F.Plan)
    Fields["experiment"] = *F.Plan;
  if (F.Probe)
    Fields["probe"] = Object(*F.Probe);
  return Value(std::move(Fields));
}
static bool fromJSON(const Value &Json, Finding &F, Path At) {
  ObjectMapper Fields(Json, At);
  if (!mapLocation(Fields, F.Where))
    return false;
  if (const Object *Witness = Json.getAsObject()->getObject("witness"))
    F.Witness = *Witness;
  if (const Object *Probe = Json.getAsObject()->getObject("probe"))
    F.Probe = *Probe;
  return Fields.map("check", F.Check) && mapEnum(Fields, "severity", F.Level) &&
         mapEnum(Fields, "certainty", F.Sureness) &&
         Fields.map("message", F.Message) && Fields.map("notes", F.Notes) &&
         Fields.map("fixes", F.Fixes) && Fields.map("launch", F.Launch) &&
         Fields.map("kernel", F.Kernel) &&
         Fields.map("kernelBody", F.KernelBody) &&
         Fields.mapOptional("entryPoint", F.EntryPoint) &&
         (!Json.getAsObject()->get("callerFiles") ||
          mapPacked(Fields, "callerFiles", F.CallerFiles)) &&
         Fields.mapOptional("fallbacks", F.Fallbacks) &&
         Fields.mapOptional("alsoAt", F.AlsoAt) &&
         Fields.mapOptional("inMacros", F.InMacros) &&
         Fields.mapOptional("cause", F.Cause) &&
         Fields.mapOptional("followsFrom", F.FollowsFrom) &&
         Fields.mapOptional("fingerprint", F.Fingerprint) &&
         Fields.map("experiment", F.Plan);
}

void Outcome::qualify(const Caveat &Limit) {
  if (Result < Limit.Leaves) {
    Result = Limit.Leaves;
    Detail = Limit.Text;
  } else if (Result == Verdict::Assumed && Limit.Leaves == Result &&
             !llvm::StringRef(Detail).contains(Limit.Text)) {
    Detail += "; " + Limit.Text;
  }
}

void mergeOutcomes(std::vector<Outcome> &All) {
  std::map<std::tuple<int64_t, std::string, std::string>, Outcome> Worst;
  for (Outcome &Each : All) {
    const auto [Kept, IsNew] =
        Worst.try_emplace({Each.Line, Each.Check, Each.Claim}, Each);
    if (Each.Result > Kept->second.Result)
      Kept->second = std::move(Each);
  }
  All.clear();
  for (Outcome &Each : llvm::make_second_range(Worst))
    All.push_back(std::move(Each));
}

std::string tally(llvm::function_ref<int64_t(Verdict)> Count) {
  return llvm::join(llvm::map_range(AllVerdicts,
                                    [&](Verdict Each) {
                                      return std::to_string(Count(Each)) + " " +
                                             nameOf(Each);
                                    }),
                    ", ");
}

LaunchRow skippedRow(Location Where, std::string Kernel, std::string Reason) {
  LaunchRow Row{.Where = std::move(Where),
                .Kernel = std::move(Kernel),
                .Reason = std::move(Reason)};
  Row.Outcomes = {{.Claim = "the launch is right",
                   .Line = Row.Where.Line,
                   .Detail = Row.Reason}};
  return Row;
}

void RunTally::add(const RunTally &More) {
  if (Stopped == 0 && (More.Stopped > 0 || Finished == 0) &&
      (More.Finished > 0 || !More.Reason.empty()))
    Reason = More.Reason;
  Finished += More.Finished;
  Stopped += More.Stopped;
  Clean += More.Clean;
}

void LaunchRow::merge(const LaunchRow &Other) {
  // A variant that does not have the launch says nothing about it.
  std::vector<Outcome> Both;
  for (const LaunchRow *Each : {static_cast<const LaunchRow *>(this), &Other})
    if (Each->Status != Coverage::Skipped)
      llvm::append_range(Both, Each->Outcomes);
  RunTally AllRuns = Runs;
  AllRuns.add(Other.Runs);
  const LaunchRow &Worse = Other.Status > Status ? Other : *this;
  const std::string Gap =
      Worse.Status == Coverage::Partial && Worse.KernelBody.File.empty()
          ? Worse.Reason
          : "";
  if (std::tuple(Other.Status, !Other.Inactive.empty(), !Other.Unused.empty()) <
      std::tuple(Status, !Inactive.empty(), !Unused.empty()))
    *this = Other;
  if (Status == Coverage::Skipped)
    return;
  mergeOutcomes(Both);
  Outcomes = std::move(Both);
  Runs = std::move(AllRuns);
  // One of them has no kernel.
  if (!Gap.empty() && !KernelBody.File.empty())
    qualify(unknownBecause(Gap));
}

bool Finding::blamesLaunch() const {
  const bool IsAtLaunch = Where.File == Launch.File &&
                          Launch.Line <= Where.Line &&
                          Where.Line <= Launch.EndLine;
  const bool IsInKernel = Where.File == KernelBody.File &&
                          KernelBody.Line <= Where.Line &&
                          Where.Line <= KernelBody.EndLine;
  return (IsAtLaunch && !IsInKernel) ||
         llvm::is_contained(
             {"cuda-failed-assertion", "cuda-grid-coverage",
              "cuda-host-pointer", "cuda-index-overflow",
              "cuda-misaligned-access", "cuda-missing-bounds-check",
              "cuda-missing-synchronize", "cuda-reduction-block-size",
              "cuda-shared-memory-size", "cuda-transfer-size",
              "cuda-uninitialized-memory"},
             Check);
}

void FileReport::qualify(const Caveat &Limit) {
  for (LaunchRow &Row : Launches)
    Row.qualify(Limit);
  for (Finding &F : Findings)
    for (Fix &Remedy : F.Fixes)
      Remedy.require(Remedy.KeepsMeaning, Limit.Text);
}

void LaunchRow::qualify(const Caveat &Limit) {
  for (Outcome &Each : Outcomes)
    Each.qualify(Limit);
}

int64_t LaunchRow::count(Verdict Result) const {
  return std::ranges::count(Outcomes, Result, &Outcome::Result);
}

Value toJSON(const LaunchRow &Row) {
  Object Fields = withLocation(Row.Where, Object{{"kernel", asUtf8(Row.Kernel)},
                                                 {"status", nameOf(Row.Status)},
                                                 {"reason", asUtf8(Row.Reason)},
                                                 {"extent", Row.Extent},
                                                 {"kernelBody", Row.KernelBody},
                                                 {"shape", textsOf(Row.Shape)},
                                                 {"contexts", Row.Contexts}});
  if (!Row.Inactive.empty())
    Fields["inactive"] = asUtf8(Row.Inactive);
  if (!Row.Unused.empty())
    Fields["unused"] = Row.Unused;
  Object Counts;
  for (const Verdict Each : AllVerdicts)
    Counts[nameOf(Each)] = Row.count(Each);
  Fields["obligations"] = std::move(Counts);
  Fields["outcomes"] = Row.Outcomes;
  Fields["runs"] = Row.Runs;
  if (!Row.Plans.empty())
    Fields["replays"] = Row.Plans;
  if (Row.Probe)
    Fields["probe"] = Object(*Row.Probe);
  return Fields;
}
static bool fromJSON(const Value &Json, LaunchRow &Row, Path At) {
  ObjectMapper Fields(Json, At);
  return mapLocation(Fields, Row.Where) && Fields.map("kernel", Row.Kernel) &&
         mapEnum(Fields, "status", Row.Status) &&
         Fields.map("reason", Row.Reason) &&
         Fields.map("kernelBody", Row.KernelBody) &&
         Fields.map("shape", Row.Shape) &&
         Fields.mapOptional("inactive", Row.Inactive) &&
         Fields.mapOptional("unused", Row.Unused) &&
         Fields.mapOptional("extent", Row.Extent) &&
         Fields.mapOptional("contexts", Row.Contexts) &&
         Fields.mapOptional("outcomes", Row.Outcomes) &&
         Fields.mapOptional("runs", Row.Runs) &&
         Fields.mapOptional("replays", Row.Plans);
}

bool isAbout(const Location &Launch, const LaunchRow &Row) {
  return Row.Where.File == Launch.File && Launch.Line <= Row.Where.Line &&
         Row.Where.Line <= Launch.EndLine;
}

Value toJSON(const FileReport &Report) {
  return Object{{"findings", Report.Findings},
                {"launches", Report.Launches},
                {"sources", packed(Report.Sources)},
                {"kernels", textsOf(Report.Kernels)},
                {"failure", asUtf8(Report.Failure)}};
}
bool fromJSON(const Value &Json, FileReport &Report, Path At) {
  ObjectMapper Fields(Json, At);
  return Fields && Fields.map("findings", Report.Findings) &&
         Fields.map("launches", Report.Launches) &&
         mapPacked(Fields, "sources", Report.Sources) &&
         Fields.map("kernels", Report.Kernels) &&
         Fields.map("failure", Report.Failure);
}

} // namespace launchlint
