// What linting a file yields. Plain values that outlive the model: they cross
// process boundaries and are cached as JSON.
#pragma once

#include "model/Experiment.h"
#include "model/Span.h"

#include "llvm/Support/JSON.h"

#include <compare>

#include <set>

namespace launchlint {

enum class Severity : uint8_t { Error, Warning, Remark };
enum class Certainty : uint8_t { Definite, Possible, Extreme };
enum class Coverage : uint8_t { Analysed, Partial, Skipped };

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
};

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
};

struct Finding {
  std::string Check;
  Severity Level = Severity::Warning;
  Certainty Sureness = Certainty::Possible;
  Location Where;
  std::string Message;
  std::vector<Note> Notes;
  std::vector<Fix> Fixes;
  llvm::json::Object Witness;
  Location Launch;
  std::string Kernel;
  Location KernelBody;
  /// The entry point, if its callers in other files could rule the finding out.
  std::string ExportedBy;
  /// Where the mistake is written, if several launches can share it. Not
  /// stored.
  Location Cause;
  std::string Fingerprint;
  std::optional<Experiment> Plan;
  std::optional<llvm::json::Object> Probe;
};

struct LaunchRow {
  Location Where;
  std::string Kernel;
  Coverage Status = Coverage::Skipped;
  std::string Reason;
  /// Every context so far had a grid or block that is not known. Not stored.
  bool SizesUnknown = false;
  /// A search reached its limit on ranges. Not stored.
  bool Undecided = false;
  Location KernelBody;
  /// Grid, block, warps and occupancy, in words.
  std::vector<std::string> Shape;
  /// For the probe: one for each calling context.
  std::vector<LaunchPlan> Plans;
  std::optional<llvm::json::Object> Probe;
};

/// Lets a check in one file count for a launch in another.
struct CallEdge {
  std::string Caller, Callee;
  bool Checked = false; ///< The caller reads the last error afterwards.

  auto operator<=>(const CallEdge &) const = default;
};

/// The result for one translation unit.
struct FileReport {
  std::vector<Finding> Findings;
  std::vector<LaunchRow> Launches;
  /// The files that were read, apart from system headers.
  std::vector<std::string> Sources;
  std::vector<CallEdge> Calls;
  /// Functions that leave a launch to their caller, and whose callers in this
  /// file have been judged already. Only a caller elsewhere can be at fault.
  std::vector<std::string> LeftToOthers;
  /// Helpers without a body here that an unknown grid or block may come from.
  std::vector<std::string> Undefined;
  /// The launches that were examined, and those among them whose sizes, or
  /// whose kernel's indices, rest on something unknown in some calling context.
  std::set<Location> Examined, UnknownSizes, UnknownIndices;
  /// Why the file could not be read at all; empty if it was.
  std::string Failure;
};

llvm::json::Value toJSON(const Finding &Value);
llvm::json::Value toJSON(const LaunchRow &Value);
llvm::json::Value toJSON(const FileReport &Value);
bool fromJSON(const llvm::json::Value &Json, FileReport &Value,
              llvm::json::Path Path);

/// JSON must be UTF-8, and source text need not be.
std::string asUtf8(llvm::StringRef Text);

} // namespace launchlint
