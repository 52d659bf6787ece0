#include "exec/Machine.h"

namespace launchlint {
namespace {

/// A check comes soon after its launch.
constexpr size_t MaxUnseenCheckers = 3;
/// A helper that ends the program may be called thousands of times.
constexpr size_t MaxExits = 16;

} // namespace

void LaunchStatus::follow(Launch &L) {
  const Buffer &Facts = M.Mem.create("", Space::Function, Content::Opaque);
  Pending.push_back({.Of = &L, .Facts = &Facts});
  M.Path.Now.setFact(Facts, Fact::Unread, 1);
  M.Path.Now.setFact(Facts, Fact::Unchecked, 1);
}

Expr LaunchStatus::isUnchecked(const Followed &Status) const {
  return M.Path.Now.fact(*Status.Facts, Fact::Unchecked);
}

bool LaunchStatus::anyUnchecked() const {
  return llvm::any_of(Pending, [&](const Followed &Status) {
    return !isUnchecked(Status).is(0);
  });
}

Expr LaunchStatus::fetch(const Span &Where, bool Clears, size_t First) {
  const Expr Status =
      makeSymbol({.Kind = kind::Status, .Domain = Range::point(0)});
  for (size_t I = First; I < Pending.size(); ++I) {
    const Expr Unread = M.Path.Now.fact(*Pending[I].Facts, Fact::Unread);
    if (Unread.is(0))
      continue;
    Fetched[Status].emplace_back(I, Unread);
    if (M.Path.Recording && !Pending[I].Discarded.valid())
      Pending[I].Discarded = Where;
    if (Clears)
      M.Path.Now.setFact(*Pending[I].Facts, Fact::Unread, 0);
  }
  return Status;
}

void LaunchStatus::use(Expr Value) {
  if (!Value.valid() || !Value.has(kind::Status))
    return;
  for (const Expr Status : symbolsOf(Value, kind::Status))
    for (const auto &[I, Covered] : Fetched.lookup(Status)) {
      const Expr Unchecked = isUnchecked(Pending[I]);
      M.Path.Now.setFact(*Pending[I].Facts, Fact::Unchecked,
                         Unchecked == Covered ? 0 : Unchecked && !Covered);
    }
}

void LaunchStatus::takeAsChecked(const Followed &Status,
                                 const std::optional<Caveat> &Limit) {
  if (isUnchecked(Status).is(0))
    return;
  M.Path.Now.setFact(*Status.Facts, Fact::Unchecked, 0);
  if (std::optional<Caveat> &Kept = Status.Of->CheckCaveat;
      Limit && (!Kept || Kept->Leaves < Limit->Leaves))
    Kept = Limit;
}

void LaunchStatus::takeAsChecked(const std::optional<Caveat> &Limit) {
  for (const Followed &Status : Pending)
    takeAsChecked(Status, Limit);
}

void LaunchStatus::noteSynchronize(const Span &Where) {
  for (Followed &Status : Pending)
    if (M.Path.Recording && !Status.Synchronized.valid())
      Status.Synchronized = Where;
}

void LaunchStatus::noteUnseen(const ir::Function &Callee) {
  for (Followed &Status : Pending)
    if (Status.Unseen.size() < MaxUnseenCheckers && !isUnchecked(Status).is(0))
      Status.Unseen.push_back(&Callee);
}

std::vector<const ir::Function *> LaunchStatus::unseenCheckers() const {
  std::vector<const ir::Function *> All;
  for (const Followed &Status : Pending)
    if (!Status.Of->Unchecked.empty())
      llvm::append_range(All, Status.Unseen);
  return All;
}

/// Whoever calls the entry point gets what it returns, also within a struct.
void LaunchStatus::useResult(const Jump &Exit) {
  use(Exit.Value);
  const Buffer *Returned = soleTarget(M.frame().Result);
  ExprList Parts;
  for (const Cell &Part : M.Path.Now.Cells)
    if (Returned && Part.Object == Returned->Id)
      Parts.push_back(Part.Value);
  for (const Expr Part : Parts)
    use(Part);
}

void LaunchStatus::leaveFunction(const Jump &Exit) {
  if (M.onDevice() || Pending.empty())
    return;
  const Frame &Leaving = M.frame();
  const ir::Function &F = *Leaving.Function;
  for (const Span &Check : F.In->DisabledChecks)
    if (F.Where.valid() && F.Where.covers(Check))
      for (const Followed &Status : Pending)
        if (Status.Of->Call != Leaving.Id ||
            Status.Of->Syntax.Whole.Begin <= Check.Begin)
          takeAsChecked(Status,
                        assuming("a build in which the check is compiled"));
  if (!M.Invoke.inEntry())
    return;
  useResult(Exit);
  // A program that gives up with an error has said that something went wrong.
  if (F.has(ir::Function::IsMain) && Exit.Value.valid() &&
      !Exit.Value.range().contains(0))
    return;
  Span End = F.Where;
  if (End.Exact)
    End.Begin = End.End - 1;
  finishPath(Exit.Where ? Exit.Where->Where : End);
}

void LaunchStatus::finishPath(const Span &Exit) {
  if (!M.Path.records())
    return;
  const Expr Here = Pending.empty() ? Expr() : M.Path.condition();
  M.Path.Steps += Pending.size();
  for (const Followed &Status : Pending)
    if (const Expr Unchecked = M.Path.Now.settle(isUnchecked(Status));
        !Unchecked.is(0) &&
        (Status.Of->Unchecked.size() < MaxExits || M.Invoke.inEntry()))
      Status.Of->Unchecked.push_back({.Condition = Here && Unchecked,
                                      .Exit = Exit,
                                      .Discarded = Status.Discarded,
                                      .Synchronized = Status.Synchronized});
}

} // namespace launchlint
