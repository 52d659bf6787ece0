#include "solve/Smt.h"

#include "solve/SmtEncoding.h"

#include "llvm/ADT/APInt.h"

#include <map>

namespace launchlint {

struct SmtSession::State {
  /// Made when it is first needed: most files never get that far.
  Z3_context Context = nullptr;
  std::map<Tape::Key, SmtAnswer> Answers, Searches;
  int64_t WorkSoFar = 0;
  /// Bounds the time for a file with thousands of instantiations.
  int64_t WorkLeft = 12'000'000;
  std::map<std::pair<unsigned, std::string>, unsigned> FailuresBySubject;
  std::pair<unsigned, std::string> Subject;
};

namespace {

constexpr int64_t WorkPerQuestion = 60'000, LeastWorkPerQuestion = 8'000;
/// What it costs to state a question at all, which Z3 does not count.
constexpr int64_t WorkPerStep = 20, WorkToStart = 1'000;
constexpr size_t MaxSteps = 1'500;

thread_local SmtSession::State *Current = nullptr;

/// Instantiations of a template ask the same questions in other symbols.
Tape::Key keyOf(const Tape &T) {
  std::vector<Int> Ranges;
  for (unsigned Slot = 0; Slot < T.size(); ++Slot)
    Ranges.insert(Ranges.end(), {T.rangeAt(Slot).Lo, T.rangeAt(Slot).Hi});
  return T.key(Ranges);
}

Box readPoint(Z3_context C, Z3_solver Solver, llvm::ArrayRef<Z3_ast> Symbols) {
  Z3_model Model = Z3_solver_get_model(C, Solver);
  Z3_model_inc_ref(C, Model);
  Box Point;
  for (Z3_ast Sym : Symbols) {
    Z3_ast Value = nullptr;
    Z3_model_eval(C, Model, Sym, /*model_completion=*/true, &Value);
    const llvm::APInt Wide(128, Z3_get_numeral_string(C, Value), 10);
    Point.push_back(Range::point(Int{Wide.ashr(64).getSExtValue()} << 64 |
                                 Wide.trunc(64).getZExtValue()));
  }
  Z3_model_dec_ref(C, Model);
  return Point;
}

/// Z3 counts on from one question to the next.
int64_t workSoFar(Z3_context C, Z3_solver Solver) {
  Z3_stats Figures = Z3_solver_get_statistics(C, Solver);
  Z3_stats_inc_ref(C, Figures);
  int64_t Work = 0;
  for (unsigned I = 0; I < Z3_stats_size(C, Figures); ++I)
    if (llvm::StringRef(Z3_stats_get_key(C, Figures, I)) == "rlimit count")
      Work = Z3_stats_get_uint_value(C, Figures, I);
  Z3_stats_dec_ref(C, Figures);
  return Work;
}

/// Most of Z3's time goes into questions that it gives up on, and most of its
/// answers come early. So each failure makes it give up sooner on the subject.
int64_t workAfter(unsigned Failures) {
  return std::max(WorkPerQuestion / (1 + Failures), LeastWorkPerQuestion);
}

SmtAnswer check(SmtSession::State &Session, const Tape &T, int64_t Allowed) {
  if (!Session.Context) {
    Z3_config Config = Z3_mk_config();
    Session.Context = Z3_mk_context(Config);
    Z3_del_config(Config);
    // Running out of work may be raised as an error, and leaves "unknown".
    Z3_set_error_handler(Session.Context, nullptr);
  }
  Z3_context C = Session.Context;
  // The default solver's tactics give up by the clock.
  Z3_solver Solver = Z3_mk_simple_solver(C);
  Z3_solver_inc_ref(C, Solver);
  Z3_params Limit = Z3_mk_params(C);
  Z3_params_inc_ref(C, Limit);
  Z3_params_set_uint(C, Limit, Z3_mk_string_symbol(C, "rlimit"), Allowed);
  Z3_params_set_bool(C, Limit, Z3_mk_string_symbol(C, "ctrl_c"), false);
  // These take much time and work, and decide no more of our questions.
  for (const char *Technique : {"arith.enable_hnf", "arith.nl.optimize_bounds",
                                "arith.eager_eq_axioms", "arith.propagate_eqs"})
    Z3_params_set_bool(C, Limit, Z3_mk_string_symbol(C, Technique), false);
  Z3_solver_set_params(C, Solver, Limit);
  Z3_params_dec_ref(C, Limit);

  const std::vector<Z3_ast> Symbols = encode(T, C, Solver);
  const Z3_lbool Verdict = Z3_solver_check(C, Solver);
  SmtAnswer Answer{.Point = Verdict == Z3_L_TRUE ? readPoint(C, Solver, Symbols)
                                                 : Box(),
                   .Impossible = Verdict == Z3_L_FALSE};
  Session.WorkSoFar = workSoFar(C, Solver);
  Z3_solver_dec_ref(C, Solver);
  return Answer;
}

} // namespace

SmtSession::SmtSession() : Owned(std::make_unique<State>()), Outer(Current) {
  Current = Owned.get();
}

SmtSession::~SmtSession() {
  if (Owned->Context)
    Z3_del_context(Owned->Context);
  Current = Outer;
}

void SmtSession::turnTo(unsigned Site, llvm::StringRef Kernel) {
  Owned->Subject = {Site, Kernel.str()};
}

std::map<Tape::Key, SmtAnswer> *SmtSession::searches() {
  return Current ? &Current->Searches : nullptr;
}

SmtAnswer SmtSession::ask(const Tape &Narrowed, int64_t &WorkLeft,
                          bool IsBrief) {
  if (!Current) {
    const SmtSession Own;
    return ask(Narrowed, WorkLeft, IsBrief);
  }
  if (Narrowed.size() > MaxSteps)
    return {};
  const Tape::Key Key = keyOf(Narrowed);
  if (const auto Found = Current->Answers.find(Key);
      Found != Current->Answers.end())
    return Found->second;
  if (WorkLeft <= 0 || Current->WorkLeft <= 0)
    return {};
  const int64_t Before = Current->WorkSoFar;
  unsigned &Failures = Current->FailuresBySubject[Current->Subject];
  const SmtAnswer Answer = Current->Answers[Key] = check(
      *Current, Narrowed, IsBrief ? LeastWorkPerQuestion : workAfter(Failures));
  const bool HasFailed = !IsBrief && !Answer.Impossible && Answer.Point.empty();
  Failures += HasFailed ? 1 : 0;
  // What an early failure saves is not spent on more of the same.
  const int64_t Used =
      (HasFailed ? WorkPerQuestion : Current->WorkSoFar - Before) +
      WorkToStart + static_cast<int64_t>(Narrowed.size()) * WorkPerStep;
  WorkLeft -= Used;
  Current->WorkLeft -= Used;
  return Answer;
}

} // namespace launchlint
