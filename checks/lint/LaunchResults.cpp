#include "lint/LaunchResults.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchlint {
namespace {

constexpr size_t MaxContextsShown = 8;
constexpr const char *OutOfWork =
    "the file has used up the limit on work; split it";

/// One finding for each check, place and launch: the most certain. One that
/// only follows from another does not stand in for one that does not. Errors
/// with other values are other faults, which a baseline must tell apart.
void keep(Finding New, std::vector<Finding> &All) {
  const auto Same = llvm::find_if(All, [&](const Finding &Old) {
    return Old.Check == New.Check && Old.Where == New.Where &&
           Old.Launch == New.Launch && Old.FollowsFrom == New.FollowsFrom &&
           (!Old.isCertainError() || !New.isCertainError() ||
            Old.Message == New.Message);
  });
  if (Same == All.end())
    return All.push_back(std::move(New));
  const std::pair NewRank(New.Level, New.Sureness),
      OldRank(Same->Level, Same->Sureness);
  if (NewRank < OldRank) {
    *Same = std::move(New);
    return;
  }
  // What is unsafe for one caller is unsafe.
  for (auto [Kept, Other] : llvm::zip(Same->Fixes, New.Fixes))
    Kept.require(Other.Safe || Other.Edits != Kept.Edits, Other.WhyUnsafe);
  if (NewRank == OldRank && !Same->CallerFiles.empty())
    for (std::string &File : New.CallerFiles)
      if (!llvm::is_contained(Same->CallerFiles, File))
        Same->CallerFiles.push_back(std::move(File));
}

bool passesThrough(const Examination &Context, const ir::Function &F) {
  return llvm::is_contained(llvm::drop_begin(Context.Stack), &F);
}

/// Why the launch is only partly analysed; empty if it is not. One context with
/// known sizes is enough.
std::string whyPartial(llvm::ArrayRef<Examination> Contexts) {
  for (const Examination &Each : Contexts)
    if (!Each.Gap.empty())
      return Each.Gap;
  const bool AnyBody = llvm::any_of(
      Contexts, [](const Examination &Each) { return !Each.Sampled; });
  if (llvm::any_of(Contexts, [&](const Examination &Each) {
        return Each.UnknownSizes.empty() && Each.InventedSizes.empty() &&
               !Each.OverBudget && !(Each.Sampled && AnyBody);
      }))
    return "";
  for (const Examination &Each : Contexts)
    if (!Each.UnknownSizes.empty())
      return Each.UnknownSizes;
  for (const Examination &Each : Contexts)
    if (!Each.InventedSizes.empty())
      return Each.InventedSizes;
  return "the search for witnesses used up its budget";
}

/// That is evidence, though no proof, where runs look at all that a check does.
void noteCleanRuns(LaunchRow &Row) {
  const int64_t Clean = Row.Runs.Clean;
  for (Outcome &Each : Row.Outcomes)
    if (Each.Result == Verdict::Unknown && Clean > 0 &&
        Clean == Row.Runs.Finished &&
        llvm::is_contained({"cuda-missing-barrier", "cuda-divergent-barrier",
                            "cuda-warp-mask"},
                           Each.Check))
      Each.Detail += llvm::formatv("; {0} simulated {1} clean", Clean,
                                   Clean == 1 ? "run was" : "runs were");
}

std::vector<std::string> kernelsLeftToOthers(const ir::Module &Own) {
  std::set<std::string> Names;
  for (const ir::Function &F : Own.Functions)
    if (F.has(ir::Function::IsKernel) && F.hasBody() && F.Where.valid() &&
        F.Where.File->Path == Own.Path && !F.has(ir::Function::IsInternal))
      Names.insert(F.Name);
  for (const ir::Function &F : Own.Functions)
    for (const ir::Use &Use : F.Uses)
      Names.erase(Use.Of->Name);
  for (const ir::Site &Each : Own.Sites)
    Names.erase(Each.Kernel);
  return {Names.begin(), Names.end()};
}

} // namespace

void LaunchResults::addStatus(unsigned Site, Examination New) {
  Sites[Site].Called.insert_range(llvm::drop_begin(New.Stack));
  llvm::append_range(Sites[Site].OfStatus, New.Outcomes);
  for (Finding &Each : New.Findings)
    keep(std::move(Each), Findings);
}

void LaunchResults::add(unsigned Site, Examination New) {
  addStatus(Site,
            {.Stack = New.Stack, .Findings = std::exchange(New.Findings, {})});
  mergeOutcomes(New.Outcomes);
  Sites[Site].Contexts.push_back(std::move(New));
}

std::vector<const Examination *>
LaunchResults::through(unsigned Site, const ir::Function &F) const {
  std::vector<const Examination *> Found;
  for (const Examination &Each : Sites[Site].Contexts)
    if (!Each.Superseded && passesThrough(Each, F))
      Found.push_back(&Each);
  return Found;
}

const Examination *LaunchResults::lacksSizes(unsigned Site) const {
  const std::vector<Examination> &All = Sites[Site].Contexts;
  if (std::ranges::count(All, "", &Examination::UnknownSizes) > 0)
    return nullptr;
  const auto First = llvm::find_if(
      All, [](const Examination &Each) { return !Each.Untraced.empty(); });
  return First == All.end() ? nullptr : &*First;
}

void LaunchResults::forget(unsigned Site, const ir::Function &Entry) {
  llvm::erase_if(Sites[Site].Contexts, [&](const Examination &Each) {
    return Each.Stack.front() == &Entry;
  });
}

void LaunchResults::supersede(unsigned Site, const ir::Function &F) {
  for (Examination &Each : Sites[Site].Contexts)
    Each.Superseded |= passesThrough(Each, F);
}

std::string LaunchResults::whyUnreached(unsigned Site) const {
  if (Sites[Site].IsOutOfWork)
    return OutOfWork;
  if (Sites[Site].CutShort)
    return "the function is too large or nested too deeply to follow";
  if (Sites[Site].IsUnread)
    return "what this call starts, and how, is not followed";
  return llvm::any_of(Own.Functions,
                      [&](const ir::Function &F) {
                        return llvm::is_contained(F.Sites, Site);
                      })
             ? "no path reaches this launch with these macros and constants"
             : Own.Sites[Site].WhyAbsent;
}

std::string LaunchResults::caveatsOf(const Account &Known) {
  std::vector<std::string> Caveats;
  const size_t Total = Known.Contexts.size() + Known.Dropped;
  const size_t Followed =
      std::ranges::count(Known.Contexts, false, &Examination::Sampled);
  if (Followed < Total)
    Caveats.push_back(
        llvm::formatv("the kernel was followed in {0} of {1} calling contexts",
                      Followed, Total));
  if (Known.UnreadCheckers)
    Caveats.emplace_back(
        "its error check is left to callers that were not seen");
  return llvm::join(Caveats, "; ");
}

/// An obligation is as good as its worst context, and unknown in one that was
/// not followed.
std::vector<Outcome> LaunchResults::outcomesOf(const Account &Known,
                                               int64_t Line) {
  std::vector<Outcome> All = Known.OfStatus;
  for (const Examination &Each : Known.Contexts)
    llvm::append_range(All, Each.Outcomes);
  mergeOutcomes(All);

  std::vector<Outcome> Open;
  auto LeaveOpen = [&](const char *Claim, const std::string &Reason) {
    Open.push_back({.Claim = Claim, .Line = Line, .Detail = Reason});
  };
  // Of a context without its kernel, only what it has itself shown is known.
  auto Doubt = [&](const std::string &Reason,
                   llvm::ArrayRef<Outcome> Shown = {}) {
    for (Outcome &Each : All)
      if (llvm::none_of(Shown, [&](const Outcome &Own) {
            return Own.Line == Each.Line && Own.Claim == Each.Claim;
          }))
        Each.qualify(unknownBecause(Reason));
  };
  constexpr const char *ForOthers = "it is right for its other callers",
                       *TooMany =
                           "it has more calling contexts than are followed";
  for (const Examination &Each : Known.Contexts) {
    if (!Each.Gap.empty()) {
      LeaveOpen("the rest of the kernel is right", Each.Gap);
      Doubt(Each.Gap, Each.Outcomes);
    }
    if (Each.Unexplored) {
      LeaveOpen(ForOthers, Each.UnknownSizes);
      Doubt("for one of its callers, " + Each.UnknownSizes);
    }
    if (Each.Sampled && !Each.Superseded) {
      LeaveOpen(ForOthers, TooMany);
      Doubt(TooMany, Each.Outcomes);
    }
  }
  for (const auto &[Applies, Reason] :
       {std::pair(Known.Dropped > 0, TooMany),
        std::pair(Known.IsOutOfWork, OutOfWork),
        std::pair(Known.CutShort, "one of its callers is too large to follow"),
        std::pair(Known.HasHiddenCallers,
                  "it has callers that were not followed")})
    if (Applies) {
      LeaveOpen(ForOthers, Reason);
      Doubt(Reason);
    }
  llvm::append_range(All, Open);
  mergeOutcomes(All);
  return All;
}

LaunchRow LaunchResults::rowFor(unsigned Site) {
  LaunchRow Row{.Where = locate(Own.Sites[Site].Where),
                .Kernel = Own.Sites[Site].Kernel};
  std::vector<Examination> &Contexts = Sites[Site].Contexts;
  if (Contexts.empty()) {
    Row = skippedRow(Row.Where, Row.Kernel, whyUnreached(Site));
    if (Row.Reason == ir::Site::NotInstantiated)
      Row.Unused = "in templates that nothing instantiates";
    return Row;
  }
  if (!llvm::all_of(Contexts, std::mem_fn(&Examination::LacksKernel)))
    Sites[Site].HasHiddenCallers |=
        std::erase_if(Contexts, std::mem_fn(&Examination::LacksKernel)) > 0;
  Row.Outcomes = outcomesOf(Sites[Site], Row.Where.Line);
  for (const Examination &Each : Contexts)
    Row.Runs.add(Each.Runs);
  noteCleanRuns(Row);
  Row.Reason = whyPartial(Contexts);
  Row.Status = Row.Reason.empty() ? Coverage::Analysed : Coverage::Partial;
  if (Row.Reason.empty())
    Row.Reason = caveatsOf(Sites[Site]);
  // The first that is shown should have a grid and a block.
  if (const auto Known =
          std::ranges::find(Contexts, "", &Examination::UnknownSizes);
      Known != Contexts.end())
    std::rotate(Contexts.begin(), Known, std::next(Known));
  if (const std::string &Name = Contexts.front().Described.Kernel;
      !Name.empty())
    Row.Kernel = Name.substr(0, Name.find('<'));
  Row.Extent = Contexts.front().Extent;
  Row.Shape = Contexts.front().Shape;
  for (Examination &Each : Contexts) {
    if (Row.KernelBody.File.empty())
      Row.KernelBody = Each.KernelBody;
    if (Each.Plan)
      Row.Plans.push_back(std::move(*Each.Plan));
    if (Row.Contexts.size() < MaxContextsShown &&
        !llvm::is_contained(Row.Contexts, Each.Described))
      Row.Contexts.push_back(std::move(Each.Described));
  }
  if (Row.Status == Coverage::Partial &&
      llvm::all_of(Contexts, std::mem_fn(&Examination::AwaitsCaller)))
    Row.Unused = "in launchers that nothing calls";
  return Row;
}

bool LaunchResults::isSafeForAll(const Finding &F, const Fix &Remedy) const {
  const bool EditsKernel = Remedy.EditsKernel;
  const llvm::StringRef Kernel = llvm::StringRef(F.Kernel).split('<').first;
  for (const auto [Written, Known] : llvm::zip(Own.Sites, Sites)) {
    auto IsAffected = [&](const Examination &Each) {
      return Each.Extent == F.Launch ||
             (EditsKernel &&
              llvm::StringRef(Each.Described.Kernel).split('<').first ==
                  Kernel);
    };
    if (Known.Contexts.empty() && EditsKernel && Written.Kernel == Kernel)
      return false;
    for (const Examination &Each : Known.Contexts)
      if (IsAffected(Each) &&
          (Known.Dropped > 0 || (EditsKernel && Each.SharesKernel) ||
           !llvm::is_contained(Each.SafeEdits, Remedy.Edits)))
        return false;
  }
  return true;
}

FileReport LaunchResults::report() {
  for (Finding &F : Findings)
    for (Fix &Remedy : F.Fixes)
      Remedy.require(
          !Remedy.Safe || Remedy.KeepsMeaning || isSafeForAll(F, Remedy),
          "it is not shown to suit every launch and caller that it affects");
  FileReport Report{.Findings = std::move(Findings), .Sources = Own.Sources};
  for (unsigned Site = 0; Site < Sites.size(); ++Site)
    if (!Sites[Site].IsNoLaunch)
      Report.Launches.push_back(rowFor(Site));
  Report.Kernels = kernelsLeftToOthers(Own);
  return Report;
}

} // namespace launchlint
