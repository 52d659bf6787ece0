// Follows each launch's status until something looks at it. Fetching the last
// error is not enough: the value must be tested, stored or passed on.

#include "extract/Evaluator.h"

using namespace clang;

namespace launchlint {

void Evaluator::followStatus(Launch &L, SourceLocation At) {
  const Buffer &Facts = Mem.create("", Space::Function, Content::Opaque);
  Pending.push_back({.Of = &L, .Facts = &Facts, .At = At, .Frame = frame().Id});
  Now.setFact(Facts, Fact::Unread, 1);
  Now.setFact(Facts, Fact::Unchecked, 1);
}

Expr Evaluator::fetchStatus(const Syntax *Site, bool Clears,
                            size_t FirstPending) {
  Expr Status = makeSymbol({.Kind = kind::Status, .Domain = Range::point(0)});
  for (size_t I = FirstPending; I < Pending.size(); ++I) {
    Expr Unread = Now.fact(*Pending[I].Facts, Fact::Unread);
    if (Unread.is(0))
      continue;
    Statuses[Status].emplace_back(I, Unread);
    if (Recording && !Pending[I].Discarded.valid())
      Pending[I].Discarded = U.Sources.span(Site);
    if (Clears)
      Now.setFact(*Pending[I].Facts, Fact::Unread, 0);
  }
  return Status;
}

void Evaluator::useStatus(Expr Value) {
  if (!Value.valid() || !Value.has(kind::Status))
    return;
  for (Expr Status : symbolsOf(Value, kind::Status))
    for (auto [I, Covered] : Statuses.lookup(Status)) {
      const Buffer &Facts = *Pending[I].Facts;
      Expr Unchecked = Now.fact(Facts, Fact::Unchecked);
      Now.setFact(Facts, Fact::Unchecked,
                  Unchecked == Covered ? 0 : Unchecked && !Covered);
    }
}

void Evaluator::assumeChecked() {
  for (const PendingStatus &Status : Pending)
    if (Now.find(Status.Facts->Id, static_cast<int64_t>(Fact::Unchecked)))
      Now.setFact(*Status.Facts, Fact::Unchecked, 0);
}

void Evaluator::leaveFunction(const Jump &Exit) {
  if (Running || Pending.empty())
    return;
  const FunctionDecl *F = frame().Function;
  if (frame().ChecksOnExit)
    assumeChecked();
  for (const PendingStatus &Status : Pending) {
    SourceLocation From =
        Status.Frame == frame().Id ? Status.At : F->getBeginLoc();
    if (Now.find(Status.Facts->Id, static_cast<int64_t>(Fact::Unchecked)) &&
        U.Sources.hasDisabledCheck(From, F->getEndLoc()))
      Now.setFact(*Status.Facts, Fact::Unchecked, 0);
  }
  if (Frames.size() > 2)
    return;
  useStatus(Exit.Value);
  // A program that gives up with an error has said that something went wrong.
  if (F->isMain() && Exit.Value.valid() && !Exit.Value.range().contains(0))
    return;
  finishPath(Exit.Where ? U.Sources.span(Exit.Where)
                        : U.Sources.span(SourceRange(F->getEndLoc())));
}

void Evaluator::finishPath(const Span &Exit) {
  if (!Recording || Now.Dead || ranOutOfSteps())
    return;
  for (const PendingStatus &Status : Pending) {
    Expr Unchecked = Now.settle(Now.fact(*Status.Facts, Fact::Unchecked));
    if (!Unchecked.is(0))
      Status.Of->Unchecked.push_back({.Condition = pathCondition() && Unchecked,
                                      .Exit = Exit,
                                      .Discarded = Status.Discarded,
                                      .Synchronized = Status.Synchronized});
  }
}

} // namespace launchlint
