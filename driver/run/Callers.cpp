#include "run/Callers.h"

#include "run/Merge.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Each costs a parse, and a function with more is a library's anyway.
constexpr size_t MaxCallers = 3;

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

bool rulesOut(const FileReport &Joint, const Finding &F) {
  const bool AboutKernel =
      F.Witness.get("buffer") || F.Where.File != F.Launch.File ||
      F.Where.Line < F.Launch.Line || F.Where.Line > F.Launch.EndLine;
  return Joint.Failure.empty() && Joint.Examined.contains(F.Launch) &&
         !Joint.UnknownSizes.contains(F.Launch) &&
         !(AboutKernel && Joint.UnknownIndices.contains(F.Launch)) &&
         !sameIn(Joint, F);
}

} // namespace

void applyCallers(ArrayRef<Job> Jobs, MutableArrayRef<UnitResult> Done,
                  Project &Sources, Neighbours &Nearby, UnitRunner &Runner) {
  std::vector<Job> Joint;
  // For each job and entry point, its callers' places in Joint.
  std::vector<StringMap<std::vector<size_t>>> Callers(Jobs.size());
  for (auto [Unit, Result, OfEntry] : zip(Jobs, Done, Callers)) {
    StringMap<size_t> Places;
    for (const Finding &F : Result.Report.Findings) {
      if (F.ExportedBy.empty() || callersMayCheck(F) ||
          OfEntry.contains(F.ExportedBy))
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
          Places[File] = Joint.size();
          Joint.push_back(std::move(*Both));
        }
        Own.push_back(Places[File]);
      }
    }
  }

  const std::vector<UnitResult> Verdicts = Runner.run(Joint);
  for (auto [Result, OfEntry] : zip(Done, Callers))
    erase_if(Result.Report.Findings, [&](const Finding &F) {
      const std::vector<size_t> Own = OfEntry.lookup(F.ExportedBy);
      return !callersMayCheck(F) && !Own.empty() && all_of(Own, [&](size_t I) {
        return rulesOut(Verdicts[I].Report, F);
      });
    });
}

} // namespace launchlint
