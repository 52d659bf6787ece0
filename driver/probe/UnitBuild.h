// How nvcc builds the kernels of one linted file, and changed copies of it.
#pragma once

#include "probe/DeviceCode.h"
#include "runtime_probe/Compiler.h"
#include "support/Files.h"
#include "support/Results.h"

namespace launchlint {

probe::CompileJob compileJobFor(const LintedFile &Unit);

class UnitBuild {
public:
  /// \p Launcher knows the other files that its kernels were followed into.
  UnitBuild(const probe::Compiler &Nvcc, const LintedFile &Unit,
            const LintedFile &Launcher);

  void addKernel(const std::string &Mangled);
  /// Changes the options as nvcc's errors suggest, and keeps those that work.
  void build();
  /// For the next build. Forks, so no other thread may be running.
  void leaveOutHostCode(const Settings &Lint);
  probe::Module buildWith(llvm::ArrayRef<Edit> Edits, bool IsTraced) const;

  const probe::Module &module() const { return Code; }

private:
  bool adaptTo(llvm::StringRef Failure);

  const probe::Compiler &Nvcc;
  const LintedFile Unit;
  probe::CompileJob Job;
  std::vector<probe::CompileJob> Callees;
  std::vector<std::string> Kernels;
  std::optional<DeviceCode> CutDown;
  probe::Module Code;
};

} // namespace launchlint
