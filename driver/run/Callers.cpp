#include "run/Callers.h"

#include "run/Merge.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Each costs a parse, and a function with more is a library's anyway.
constexpr size_t MaxCallers = 3;

bool needsInputs(const Finding &F) {
  return !F.ExportedBy.empty() && !callersMayCheck(F);
}

std::optional<Job> together(Job Unit, const std::string &File,
                            Project &Sources) {
  const std::optional<Job> Caller = expectedToOptional(Sources.jobFor(File));
  if (!Caller || Caller->Reads.Files.contains(Unit.File))
    return std::nullopt;
  Unit.Caller = File;
  Unit.Reads.Files.insert(Caller->Reads.Files.begin(),
                          Caller->Reads.Files.end());
  for (auto Folders :
       {&CompileFlags::IncludeFolders, &CompileFlags::QuoteFolders,
        &CompileFlags::SystemFolders, &CompileFlags::LateFolders})
    append_range(Unit.Flags.*Folders, Caller->Flags.*Folders);
  return Unit;
}

const Finding *sameIn(const FileReport &Report, const Finding &F) {
  auto Same = find_if(Report.Findings, [&](const Finding &Other) {
    return Other.Check == F.Check &&
           (Other.Where == F.Where || Other.Launch == F.Launch);
  });
  return Same == Report.Findings.end() ? nullptr : &*Same;
}

bool rulesOut(const Job &Both, const FileReport &Joint, const Finding &F) {
  if (!Joint.Failure.empty() || !Joint.Examined.contains(F.Launch) ||
      sameIn(Joint, F))
    return false;
  const bool AboutKernel =
      F.Witness.get("buffer") || F.Where.File != F.Launch.File ||
      F.Where.Line < F.Launch.Line || F.Where.Line > F.Launch.EndLine;
  return !Both.UnknownsAreInputs ||
         (!Joint.UnknownSizes.contains(F.Launch) &&
          !(AboutKernel && Joint.UnknownIndices.contains(F.Launch)));
}

} // namespace

void applyCallers(ArrayRef<Job> Jobs, MutableArrayRef<UnitResult> Done,
                  Project &Sources, Neighbours &Nearby, UnitRunner &Runner) {
  std::vector<Job> Joint;
  // For each job and entry point, its callers' places in Joint.
  std::vector<StringMap<std::vector<size_t>>> Callers(Jobs.size());
  for (auto [Unit, Result, OfEntry] : zip(Jobs, Done, Callers)) {
    StringMap<size_t> Places;
    const bool Ordinary = any_of(Result.Report.Findings, [](const Finding &F) {
      return needsInputs(F) && F.Sureness != Certainty::Extreme;
    });
    for (const Finding &F : Result.Report.Findings) {
      if (!needsInputs(F) || OfEntry.contains(F.ExportedBy))
        continue;
      std::vector<size_t> &Own = OfEntry[F.ExportedBy];
      const std::vector<std::string> Files =
          Nearby.onlyUsersOf(F.ExportedBy, Unit);
      if (Files.size() > MaxCallers)
        continue;
      for (const std::string &File : Files) {
        if (!Places.contains(File)) {
          std::optional<Job> Both = together(Unit, File, Sources);
          if (!Both) {
            Own.clear();
            break;
          }
          // An ordinary fault stands unless it is ruled out. In a program, an
          // extreme one stands only if the program's own inputs lead to it.
          Both->UnknownsAreInputs =
              Ordinary || !Sources.tree().facts(File).MayDefineMain;
          Places[File] = Joint.size();
          Joint.push_back(std::move(*Both));
        }
        Own.push_back(Places[File]);
      }
    }
  }

  const std::vector<UnitResult> Verdicts = Runner.run(Joint);
  for (auto [Unit, Result, OfEntry] : zip(Jobs, Done, Callers))
    erase_if(Result.Report.Findings, [&](const Finding &F) {
      if (!needsInputs(F))
        return false;
      const std::vector<size_t> Own = OfEntry.lookup(F.ExportedBy);
      // A program's sizes are often fixed or tested far from the launch.
      if (F.Sureness == Certainty::Extreme &&
          Nearby.servesProgram(F.ExportedBy, Unit))
        return none_of(Own, [&](size_t I) {
          return Sources.tree().facts(Joint[I].Caller).MayDefineMain &&
                 sameIn(Verdicts[I].Report, F);
        });
      return !Own.empty() && all_of(Own, [&](size_t I) {
        return rulesOut(Joint[I], Verdicts[I].Report, F);
      });
    });
}

} // namespace launchlint
