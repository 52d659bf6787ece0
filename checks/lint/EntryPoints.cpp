#include "lint/EntryPoints.h"

#include "exec/Execution.h"

namespace launchlint {
namespace {

bool returnsFunction(const ir::Function &F) {
  return F.Result->Element && F.Result->Element->Is == ir::Type::Callable;
}

/// Some function takes the address, and no call through it was followed.
bool addressEscapes(const Ancestor::Inquiry &About,
                    llvm::ArrayRef<const Examination *> Through) {
  return llvm::any_of(About.Callers, [&](const CallGraph::Caller &User) {
    return User.TakesAddress &&
           llvm::none_of(Through, [&](const Examination *Context) {
             return llvm::is_contained(Context->Stack, User.From);
           });
  });
}

} // namespace

bool isHandedOut(const Ancestor::Inquiry &About) {
  return llvm::any_of(About.Callers, [](const CallGraph::Caller &Each) {
    return Each.TakesAddress && returnsFunction(*Each.From);
  });
}

bool isAddressTaken(const Ancestor::Inquiry &About) {
  return llvm::any_of(About.Callers,
                      std::mem_fn(&CallGraph::Caller::TakesAddress));
}

std::optional<EntryPoints::HostSummary>
EntryPoints::trial(const ir::Function &F, unsigned Site) {
  const auto [Entry, Added] = Trials.try_emplace(&F);
  std::map<unsigned, HostSummary> &Reached = Entry->second;
  if (Added) {
    const std::unique_ptr<Execution> Run = execute(Env, F, Depth::HostOnly);

    for (const auto [L, Origin] :
         llvm::zip(Run->Model.Launches, Run->Origins)) {
      HostSummary &Seen = Reached[L.Site];
      Seen.UsesParameters |= Origin.UsesParameters;
      Seen.HasInputs |= !inputsOf(L.numbers()).empty();
      Seen.IsHandedIn |= !Origin.HandedIn.empty();
      Seen.KnowsSizes |=
          !(volume(L.Grid) * volume(L.Block)).has(kind::Opaque) ||
          Origin.UsesParameters;
      Seen.IsCostly = Run->Steps > CostlySteps;
      Seen.Unchecked |= !L.Unchecked.empty();
    }
  }
  return Reached.contains(Site) ? std::optional(Reached.at(Site))
                                : std::nullopt;
}

bool EntryPoints::isTooLarge(const ir::Function &F) {
  const auto [Known, IsNew] = IsLarge.try_emplace(&F);
  if (IsNew)
    Known->second = F.Is != ir::Function::Lambda && Env.mayRunElsewhere() &&
                    launchlint::isTooLarge(Env, F);
  return Known->second;
}

bool EntryPoints::leavesUnchecked(const ir::Function &F, unsigned Site) {
  StatusSummary &Known = Statuses[&F];
  // A file that was loaded since may hold the way to this launch.
  if (!Known.IsUnchecked.contains(Site) &&
      Known.Modules != Env.Link.modules().size()) {
    for (const std::unique_ptr<Execution> Run = executeForStatus(Env, F);
         const Launch &L : Run->Model.Launches)
      Known.IsUnchecked[L.Site] |= !L.Unchecked.empty();
    Known.Modules = Env.Link.modules().size();
  }
  return Known.IsUnchecked.lookup(Site);
}

Dependence EntryPoints::dependenceOf(const ir::Function &F, unsigned Site,
                                     Question Asked) {
  if (Asked == Question::OnlyStatus)
    return {.Status = leavesUnchecked(F, Site)};
  if (F.In != &Env.Link.own() && !Env.mayRunElsewhere())
    return {};
  const HostSummary Seen = trial(F, Site).value_or(HostSummary());
  return {.Values = Env.Link.isProgram()
                        ? Seen.UsesParameters || Seen.HasInputs
                        : Seen.UsesParameters && !Seen.IsCostly,
          .Shape = Seen.IsHandedIn,
          .Status = Seen.Unchecked && Env.Graph.anyFileChecksErrors()};
}

std::optional<EntryReason>
EntryPoints::reasonDespiteCallers(const ir::Function &F, unsigned Site,
                                  const Ancestor::Inquiry &About,
                                  llvm::ArrayRef<const Examination *> Through) {
  const bool InLibrary = !Env.Link.isProgram();
  auto IsUnknown = [&](const Examination *Context) {
    return Context->UnknownSizes.empty()
               ? !Context->KnowsIndices && Context->Stack.front()->In != F.In &&
                     InLibrary
               : !llvm::is_contained(Context->GivenVettedSizes, &F);
  };
  const bool LacksValues = llvm::all_of(Through, IsUnknown);
  const bool HasHiddenCallers =
      About.mayGetOtherValues() || addressEscapes(About, Through);
  // A caller that merely passes constants rules nothing out for a library.
  const bool MayBeInterface =
      InLibrary && !F.has(ir::Function::IsInternal) &&
      llvm::none_of(Through, [&](const Examination *Context) {
        return Context->HasInputs && !IsUnknown(Context);
      });
  if (F.Is == ir::Function::Lambda ||
      !(LacksValues || HasHiddenCallers || MayBeInterface))
    return std::nullopt;
  const std::optional<HostSummary> Alone = trial(F, Site);
  const bool CanRunAlone = Alone && Alone->HasInputs && Alone->KnowsSizes;
  if (HasHiddenCallers && Alone && Alone->UsesParameters &&
      !(CanRunAlone && (LacksValues || !Alone->IsHandedIn)))
    SoFar.noteHiddenCallers(Site);
  if (!CanRunAlone)
    return std::nullopt;
  if (LacksValues)
    return EntryReason::UnknownValues;
  // A grid or block that is handed in is judged by what the callers hand in.
  if (!Alone->IsHandedIn && (HasHiddenCallers || Env.Link.isInterface(F)))
    return EntryReason::OtherCallers;
  return std::nullopt;
}

std::optional<EntryReason>
EntryPoints::reasonFor(const ir::Function &F, unsigned Site,
                       const Ancestor::Inquiry &About) {
  const bool Launches =
      F.In == &Env.Link.own() && llvm::is_contained(F.Sites, Site);
  const bool OnlyStatus = About.Asked == Question::OnlyStatus;
  if (!OnlyStatus && F.In != &Env.Link.own() && !Env.mayRunElsewhere())
    return EntryReason::NoCallers; // Only so that it is counted as left out.
  if (!Launches && !OnlyStatus && Env.Effort[Site].isSpent()) {
    if (SoFar.through(Site, F).empty())
      SoFar.noteHiddenCallers(Site);
    return std::nullopt;
  }
  if (OnlyStatus ? About.Callers.empty() : !About.CallersGiveValues)
    return About.mayGetOtherValues() ? EntryReason::OtherCallers
                                     : EntryReason::NoCallers;
  if (OnlyStatus)
    return SoFar.wasCalled(Site, F) ? std::nullopt
                                    : std::optional(EntryReason::Unreached);
  const std::vector<const Examination *> Through = SoFar.through(Site, F);
  if (!Through.empty())
    return reasonDespiteCallers(F, Site, About, Through);
  const bool IsOpen = About.mayGetOtherValues() || isAddressTaken(About) ||
                      Env.Link.isInterface(F);
  if ((!IsOpen && SoFar.wasReached(Site)) || (!Launches && !trial(F, Site)))
    return std::nullopt;
  return IsOpen ? EntryReason::OtherCallers : EntryReason::Unreached;
}

std::map<unsigned, EntryReason> EntryPoints::reasonsFor(const Ancestor &Each) {
  std::map<unsigned, EntryReason> EntryReasons;
  for (const auto &[Site, About] : Each.Sites)
    if (const std::optional<EntryReason> Why =
            reasonFor(*Each.Function, Site, About))
      EntryReasons.emplace(Site, *Why);
  return EntryReasons;
}

} // namespace launchlint
