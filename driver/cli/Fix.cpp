#include "cli/Fix.h"

#include "fix/FixFiles.h"
#include "support/Command.h"

using namespace llvm;

namespace launchlint {
namespace {

/// A fix may overlap another, or bring the next fault to light.
constexpr int MaxRounds = 8;

cl::opt<bool> Apply("fix", cl::cat(optionCategory()),
                    cl::desc("Apply the safe fixes and report what is left"));
cl::opt<bool> Unsafe("unsafe-fixes", cl::cat(optionCategory()),
                     cl::desc("Also apply or export fixes that need a review"));
cl::opt<std::string>
    Export("export-fixes", cl::value_desc("file"), cl::cat(optionCategory()),
           cl::desc("Write the fixes for clang-apply-replacements"));

/// Tells a finding from the others although its line has moved.
std::string identityOf(const Finding &F) {
  return F.Check + F.Where.File + F.Kernel + F.Message;
}

} // namespace

Expected<GatedResults> lintAndFix(Linting Lint, Linting Last) {
  if (Unsafe && !Apply && Export.empty())
    return createStringError("--unsafe-fixes needs --fix or --export-fixes");
  if (Error E = checkExportTarget(Export))
    return E;
  std::set<std::string> Fixed;
  for (int Round = 0;; ++Round) {
    const auto Started = std::chrono::system_clock::now();
    Expected<GatedResults> Run = Last && !Apply ? Last() : Lint();
    if (Run && Round == 0 && !Export.empty())
      if (Error E = exportFixes(*Run, Unsafe, Export))
        return E;
    if (!Run || !Apply)
      return Run;

    // A fix that did not cure its finding is not piled on a second time.
    std::vector<Finding> Open = Run->Findings;
    erase_if(Open,
             [&](const Finding &F) { return Fixed.contains(identityOf(F)); });
    const ChosenFixes Chosen = chooseFixes(Open, Unsafe);
    if (Chosen.Edits.empty() || Round == MaxRounds) {
      if (Chosen.Unsafe > 0)
        errs() << "--unsafe-fixes would fix " << Chosen.Unsafe << " more\n";
      return Last ? Last() : std::move(Run);
    }
    if (Error E = rewriteFiles(Chosen.Edits, Started))
      return E;
    for (auto [F, Taken] : zip(Open, Chosen.Taken))
      if (Taken) {
        Fixed.insert(identityOf(F));
        errs() << displayPath(F.Where.File) << ':' << F.Where.Line
               << ": fixed: " << Taken->Message << " [" << F.Check << "]\n";
      }
  }
}

} // namespace launchlint
