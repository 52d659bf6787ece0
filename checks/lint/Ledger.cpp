#include "lint/Ledger.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace launchlint {
namespace {

constexpr size_t MaxContextsShown = 8;
constexpr llvm::StringLiteral UncheckedLaunch = "cuda-unchecked-launch";

/// One finding for each check and place: the most certain.
void keep(Finding New, std::vector<Finding> &All) {
  const auto Same = llvm::find_if(All, [&](const Finding &Old) {
    return Old.Check == New.Check && Old.Where == New.Where;
  });
  if (Same == All.end())
    All.push_back(std::move(New));
  else if (std::pair(New.Level, New.Sureness) <
           std::pair(Same->Level, Same->Sureness))
    *Same = std::move(New);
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

void Ledger::addStatus(unsigned Site,
                       llvm::ArrayRef<const ir::Function *> Stack,
                       std::vector<Finding> Found) {
  Sites[Site].Called.insert_range(Stack.drop_front());
  for (Finding &Each : Found) {
    Sites[Site].IsUnchecked |= Each.Check == UncheckedLaunch;
    keep(std::move(Each), Findings);
  }
}

void Ledger::add(unsigned Site, Examination New) {
  addStatus(Site, New.Stack, std::exchange(New.Findings, {}));
  Sites[Site].Contexts.push_back(std::move(New));
}

bool Ledger::isTooCostly(unsigned Site) const {
  constexpr ptrdiff_t MaxSpent = 3;
  return std::ranges::count(Sites[Site].Contexts, true,
                            &Examination::OverBudget) >= MaxSpent;
}

std::vector<const Examination *> Ledger::through(unsigned Site,
                                                 const ir::Function &F) const {
  std::vector<const Examination *> Found;
  for (const Examination &Each : Sites[Site].Contexts)
    if (!Each.Superseded && passesThrough(Each, F))
      Found.push_back(&Each);
  return Found;
}

void Ledger::supersede(unsigned Site, const ir::Function &F) {
  for (Examination &Each : Sites[Site].Contexts)
    Each.Superseded |= passesThrough(Each, F);
}

std::string Ledger::whyUnreached(unsigned Site) const {
  if (Sites[Site].CutShort)
    return "the function is too large or nested too deeply to follow";
  return llvm::any_of(Own.Functions,
                      [&](const ir::Function &F) {
                        return llvm::is_contained(F.Sites, Site);
                      })
             ? "no path reaches this launch with these macros and constants"
             : Own.Sites[Site].WhyAbsent;
}

std::string Ledger::caveatsOf(const Account &Known) {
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

std::vector<Outcome> Ledger::outcomesOf(const Account &Known, int64_t Line) {
  std::map<std::tuple<int64_t, std::string, std::string>, Outcome> Worst;
  auto Add = [&](const Outcome &New) {
    Outcome &Kept =
        Worst.try_emplace({New.Line, New.Check, New.Claim}, New).first->second;
    if (New.Result > Kept.Result ||
        (New.Result == Kept.Result && Kept.Detail.empty()))
      Kept = New;
  };
  auto LeaveOpen = [&](const char *Claim, const std::string &Reason) {
    Add({.Claim = Claim, .Line = Line, .Detail = Reason});
  };
  for (const Examination &Each : Known.Contexts) {
    llvm::for_each(Each.Outcomes, Add);
    if (!Each.Gap.empty())
      LeaveOpen("the rest of the kernel is right", Each.Gap);
    if (Each.Unexplored)
      LeaveOpen("it is right for its other callers", Each.UnknownSizes);
  }
  if (Known.Dropped > 0 ||
      llvm::any_of(Known.Contexts, std::mem_fn(&Examination::Sampled)))
    LeaveOpen("it is right for its other callers",
              "it has more calling contexts than are followed");
  std::vector<Outcome> All;
  for (Outcome &Each : llvm::make_second_range(Worst)) {
    // Callers that were run only for their error checks have a say too.
    if (Each.Check == UncheckedLaunch && Known.IsUnchecked) {
      Each.Result = Verdict::Violated;
    } else if (Each.Check == UncheckedLaunch && Known.UnreadCheckers) {
      Each.Result = Verdict::Unknown;
      Each.Detail = "that is left to callers that were not seen";
    }
    All.push_back(std::move(Each));
  }
  return All;
}

LaunchRow Ledger::rowFor(unsigned Site) {
  LaunchRow Row{.Where = locate(Own.Sites[Site].Where),
                .Kernel = Own.Sites[Site].Kernel};
  std::vector<Examination> &Contexts = Sites[Site].Contexts;
  if (Contexts.empty()) {
    Row.Reason = whyUnreached(Site);
    Row.Outcomes = {{.Claim = "the launch is right",
                     .Line = Row.Where.Line,
                     .Detail = Row.Reason}};
    return Row;
  }
  Row.Outcomes = outcomesOf(Sites[Site], Row.Where.Line);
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
  return Row;
}

bool Ledger::isSafeForAll(const Finding &F, const Fix &Remedy) const {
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

FileReport Ledger::report() {
  for (Finding &F : Findings)
    for (Fix &Remedy : F.Fixes)
      Remedy.Safe =
          Remedy.Safe && (Remedy.KeepsMeaning || isSafeForAll(F, Remedy));
  FileReport Report{.Findings = std::move(Findings), .Sources = Own.Sources};
  for (unsigned Site = 0; Site < Sites.size(); ++Site)
    Report.Launches.push_back(rowFor(Site));
  Report.Kernels = kernelsLeftToOthers(Own);
  return Report;
}

} // namespace launchlint
