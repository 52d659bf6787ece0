// What linting a file yields. Plain values that outlive the model: they cross
// process boundaries and are cached as JSON.
#pragma once

#include "model/Experiment.h"
#include "model/Span.h"

#include "llvm/Support/JSON.h"

#include "model/Verdict.h"
#include <compare>

namespace launchlint {

enum class Severity : uint8_t { Error, Warning, Remark };
enum class Certainty : uint8_t { Definite, Possible, Extreme };
enum class Coverage : uint8_t { Analysed, Partial, Skipped };

const char *nameOf(Verdict Value);
const char *nameOf(Severity Value);
const char *nameOf(Certainty Value);
const char *nameOf(Coverage Value);

struct Location {
  std::string File;
  /// From 1; columns count bytes.
  int64_t Line = 0, Column = 0, EndLine = 0, EndColumn = 0;

  auto operator<=>(const Location &) const = default;
};
Location locate(const Span &Where);

struct Note {
  Location Where;
  std::string Message;

  bool operator==(const Note &) const = default;
};

/// The note that stands for a finding which was merged into one of its cause.
inline constexpr llvm::StringLiteral SameCauseNote =
    "the same cause shows here too";

struct Edit {
  std::string File;
  int64_t Offset = 0, Length = 0;
  std::string Replacement;

  auto operator<=>(const Edit &) const = default;
};

struct Fix {
  Location Where;
  std::string Message;
  bool Safe = false;       ///< Cannot break code that was correct.
  std::vector<Edit> Edits; ///< Empty for advice that needs a person.
  /// Its safety does not rest on the values of one launch.
  bool KeepsMeaning = false;
  bool EditsKernel = false; ///< Not stored.
  std::string WhyUnsafe;

  /// It stays safe only if \p Holds.
  void require(bool Holds, const llvm::Twine &Otherwise) {
    if (Safe && !Holds)
      WhyUnsafe = Otherwise.str();
    Safe &= Holds;
  }
};

struct Finding {
  std::string Check;
  Severity Level = Severity::Warning;
  Certainty Sureness = Certainty::Possible;
  Location Where;
  std::string Message;
  std::vector<Note> Notes;
  std::vector<Fix> Fixes;
  /// Not shown, and tried only if those do not compile.
  std::vector<Fix> Fallbacks;
  llvm::json::Object Witness;
  Location Launch;
  std::string Kernel;
  Location KernelBody;
  /// The entry point whose inputs or callers the finding rests on, if any.
  std::string EntryPoint;
  /// The other files through whose calls the launch shows this fault.
  std::vector<std::string> CallerFiles;
  /// Where the mistake is written, if several findings can share it. For an
  /// unstated precondition, the launcher and the condition.
  std::optional<Note> Cause;
  /// Other places that show the same fault. A comment or a baseline entry for
  /// any of them silences it.
  std::vector<Location> AlsoAt;
  /// Where macros spell its code, and the definitions of those that make its
  /// launch. A comment there silences it.
  std::vector<Location> InMacros;
  /// The place and the check of a finding of the same launch, if this one only
  /// shows what that fault leads to.
  std::optional<Note> FollowsFrom;
  std::string Fingerprint;
  std::optional<Experiment> Plan;
  std::optional<llvm::json::Object> Probe;

  /// The launch's values are at fault, and not the kernel whatever they are.
  bool blamesLaunch() const;
  bool isCertainError() const {
    return Level == Severity::Error && Sureness == Certainty::Definite;
  }
};

/// What is known of a launch on one way to it, in the source's own names.
struct CallingContext {
  /// From the entry point down to the function that launches.
  std::vector<Note> Callers;
  std::string Kernel, Grid, Block, SharedBytes;
  /// Each buffer that the kernel is passed, with its size.
  std::vector<Note> Buffers;
  /// What holds of the inputs whenever the launch is reached.
  std::vector<Note> Assumptions;
  /// What the code takes for granted without saying so.
  std::vector<Note> Evident;

  bool operator==(const CallingContext &) const = default;
};

/// What became of one thing that must hold of a launch.
struct Outcome {
  std::string Check, Claim;
  int64_t Line = 0; ///< Of the code that it is about.
  Verdict Result = Verdict::Unknown;
  /// Why it is unknown, or what is assumed.
  std::string Detail;

  /// Makes it no better than \p Limit allows.
  void qualify(const Caveat &Limit);
};

/// Keeps the worst outcome of each obligation, in the order of their lines.
void mergeOutcomes(std::vector<Outcome> &All);

/// "7 proved, 2 assumed, 1 violated, 0 unknown".
std::string tally(llvm::function_ref<int64_t(Verdict)> Count);

/// What the simulator did for a launch.
struct RunTally {
  int64_t Finished = 0, Stopped = 0;
  int64_t Clean = 0; ///< Of those that finished: no fault was seen.
  /// Why the first that stopped did, or why there was none.
  std::string Reason;

  void add(const RunTally &More);
  static void fields(auto &Self, auto Field) {
    Field("finished", Self.Finished);
    Field("stopped", Self.Stopped);
    Field("clean", Self.Clean);
    Field("reason", Self.Reason);
  }
};

struct LaunchRow {
  Location Where;
  std::string Kernel;
  Coverage Status = Coverage::Skipped;
  std::string Reason;
  /// The `#if` that leaves it out with the given flags; empty if none does.
  std::string Inactive;
  /// Why the project never runs it, if that is why it is not analysed.
  std::string Unused;
  Location Extent; ///< The whole launch, with its arguments.
  Location KernelBody;
  /// Grid, block, warps and occupancy, in words.
  std::vector<std::string> Shape;
  /// The first few that differ.
  std::vector<CallingContext> Contexts;
  /// For each obligation, the worst over all calling contexts.
  std::vector<Outcome> Outcomes;
  RunTally Runs;
  /// For the probe: one for each calling context.
  std::vector<LaunchPlan> Plans;
  std::optional<llvm::json::Object> Probe;

  int64_t count(Verdict Result) const;
  void qualify(const Caveat &Limit);
  /// Joins another variant of the same launch. It is described as the better
  /// analysed one has it, and each obligation fares as in the worse.
  void merge(const LaunchRow &Other);
};

/// For a launch that was not followed at all.
LaunchRow skippedRow(Location Where, std::string Kernel, std::string Reason);

/// Whether \p Launch, as a finding has it, is the row's.
bool isAbout(const Location &Launch, const LaunchRow &Row);

/// The result for one translation unit.
struct FileReport {
  std::vector<Finding> Findings;
  std::vector<LaunchRow> Launches;
  /// The files that were read, apart from system headers.
  std::vector<std::string> Sources;
  /// The kernels that it defines for other files to launch.
  std::vector<std::string> Kernels;
  /// Why the file could not be read at all; empty if it was.
  std::string Failure;

  /// Holds for every obligation, and for each fix that rests on values.
  void qualify(const Caveat &Limit);
};

llvm::json::Value toJSON(const Finding &Value);
llvm::json::Value toJSON(const LaunchRow &Value);
llvm::json::Value toJSON(const FileReport &Value);
bool fromJSON(const llvm::json::Value &Json, FileReport &Value,
              llvm::json::Path Path);

} // namespace launchlint
