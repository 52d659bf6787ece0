// Makes units of the CUDA in Python files and notebooks, and moves what is
// found in those units to where it is written.
#pragma once

#include "python/Extraction.h"
#include "support/Files.h"
#include "support/Results.h"

namespace launchlint {

class Scripts {
public:
  /// The units become part of \p Files.
  explicit Scripts(Overrides &Files);
  Scripts(const Scripts &) = delete;

  struct Opened {
    std::vector<std::string> Units;
    /// The script and the files that its sources come from.
    std::set<std::string> Sources;
    std::string Failure;
    bool HasSyntaxErrors = false;
  };
  Opened open(const std::string &Path);

  /// Does nothing for an ordinary unit.
  void relocate(LintedFile &Unit, FileReport &Report) const;
  /// A `skipped` row for each launch or source of \p Script that no script has
  /// followed.
  std::vector<LaunchRow> gapsIn(llvm::StringRef Script) const;

private:
  struct Unit {
    const python::Script *Of = nullptr;
    python::Program Code;
    SourceFile Text;
  };

  const Unit *unitAt(llvm::StringRef Path) const;
  void move(Location &Where) const;
  void move(Finding &F) const;
  void move(LaunchRow &Row, const Unit &In) const;
  void renamePlaces(std::string &Text, const Unit &In) const;
  /// False if Python has no way to say it.
  bool move(Fix &Remedy) const;
  bool isShared(const Unit &Own, const python::Origin &Where) const;

  Overrides &Files;
  python::Sources Read;
  std::map<std::string, Unit, std::less<>> Units;
  std::map<std::string, std::vector<python::Gap>, std::less<>> Gaps;
  std::set<Location> Followed;
};

} // namespace launchlint
