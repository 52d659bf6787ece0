// The plain output formats, one file each.
#pragma once

#include "report/Outline.h"

#include "llvm/Support/raw_ostream.h"

#include <set>

namespace launchlint {

/// Compiler-style diagnostics, in colour if the stream has colours enabled.
class TextReport {
public:
  /// If it \p Folds, many warnings or remarks of one check in one file show as
  /// one.
  TextReport(bool Folds, llvm::raw_ostream &Out) : Folds(Folds), Out(Out) {}

  /// Writes the faults among one file's findings ahead of the whole report.
  void writeEarly(llvm::ArrayRef<Finding> Findings);
  void writeRest(const Results &Run, const Outline &Order);

private:
  void write(llvm::ArrayRef<const Finding *> Findings);

  bool Folds;
  llvm::raw_ostream &Out;
  std::set<std::tuple<Location, std::string, Severity>> Written;
};

/// One line a finding.
void writeConcise(const Outline &Order, llvm::raw_ostream &Out);
void writeJson(const Results &Run, llvm::raw_ostream &Out);

/// How often something occurs. The commonest come first.
using Counts = std::vector<std::pair<std::string, size_t>>;
Counts countGapsByReason(const Results &Run);
Counts countUnknownsByReason(const Results &Run);
void writeStatistics(const Results &Run, llvm::raw_ostream &Out);

/// What is known of a launch, a line for each thing. The editor shows the same.
std::vector<std::string> describeLaunch(const LaunchRow &Row);
void writeInspection(const Results &Run, llvm::raw_ostream &Out);

/// What was not read, and why. Unless \p Full, only the first few of each kind.
void writeGaps(const Results &Run, bool Full, llvm::raw_ostream &Out);
/// The counts of findings and launches.
std::string describeTotals(const Results &Run);
/// Empty if there is no launch.
std::string describeObligations(const Results &Run);

} // namespace launchlint
