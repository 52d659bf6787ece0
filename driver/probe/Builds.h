// The cubins of one probe: each linted file once, and a copy for each fix that
// is to be compared with the original and for each finding that is traced.
#pragma once

#include "probe/UnitBuild.h"
#include "runtime_probe/Verdict.h"

namespace launchlint {

class Builds {
public:
  Builds(probe::Compiler Nvcc, const Settings &Lint)
      : Nvcc(std::move(Nvcc)), Lint(Lint) {}

  void compileUnits(const Results &Run);
  void compileFixes(const Results &Run);

  const probe::Module &moduleOf(const Results &Run, const Location &Launch,
                                const Location &KernelBody) const;
  /// An instrumented copy for each finding.
  std::vector<probe::Module>
  compileTraced(const Results &Run,
                llvm::ArrayRef<const Finding *> Findings) const;
  /// The first command that is tried for the finding's kernel, for a shell.
  static std::string commandFor(const Results &Run, const Finding &F,
                                const probe::Compiler &Nvcc);
  void addFixedCopy(probe::Case &Question) const;
  /// A line for each file that nvcc rejected.
  std::string failures() const;

private:
  struct FixedCopy {
    const UnitBuild *Original = nullptr;
    std::vector<Edit> Edits;
    std::optional<Replay> Launch;
    probe::Module Code;
  };
  const UnitBuild *buildOf(const Results &Run, const Location &Launch,
                           const Location &KernelBody) const;
  llvm::Error relint(const std::string &Launcher, const Finding &F,
                     const Fix &Change, FixedCopy &Copy) const;

  probe::Compiler Nvcc;
  const Settings &Lint;
  /// By file and macros.
  std::map<std::pair<std::string, std::vector<std::string>>, UnitBuild> Units;
  std::map<const Finding *, FixedCopy> Fixed;
};

} // namespace launchlint
