#include "report/Outline.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace launchlint {
namespace {

/// With more findings than this, a check has found a habit.
constexpr size_t MostSlips = 5;

const std::map<StringRef, const char *> HabitWording{
    {"cuda-default-stream",
     "{0} launches and copies in {1} go to the default stream"},
    {"cuda-unchecked-launch",
     "{0} launches in {1} are never checked for errors"}};

std::string shellWord(StringRef Word) {
  if (!Word.empty() && all_of(Word, [](char C) {
        return isAlnum(C) || StringRef("-_./=,+:@").contains(C);
      }))
    return Word.str();
  return "'" + join(split(Word, '\''), "'\\''") + "'";
}

std::string remedyFor(ArrayRef<const Finding *> Findings,
                      ArrayRef<std::string> Arguments) {
  size_t Mendable = 0, Safe = 0;
  for (const Finding *F : Findings) {
    Mendable +=
        any_of(F->Fixes, [](const Fix &Each) { return !Each.Edits.empty(); });
    Safe += any_of(F->Fixes, std::mem_fn(&Fix::Safe));
  }
  const std::string &Check = Findings.front()->Check;
  if (Mendable == 0)
    return "to learn how to mend them, run: launchlint explain " + Check;
  return formatv("to mend {0}, run: launchlint --checks='-*,{1}' --fix{2} {3}",
                 Mendable == Findings.size() ? "them"
                                             : utostr(Mendable) + " of them",
                 Check, Safe < Mendable ? " --unsafe-fixes" : "",
                 join(map_range(Arguments, shellWord), " "));
}

Habit habitOf(std::vector<const Finding *> Findings,
              ArrayRef<std::string> Arguments) {
  std::set<StringRef> Files;
  for (const Finding *F : Findings)
    Files.insert(F->Where.File);
  Habit Made{std::move(Findings)};
  Made.Summary = formatv(
      HabitWording.at(Made.Findings.front()->Check), Made.Findings.size(),
      Files.size() == 1 ? "1 file" : utostr(Files.size()) + " files");
  Made.Remedy = remedyFor(Made.Findings, Arguments);
  return Made;
}

} // namespace

bool mayBeHabit(const Finding &F) {
  return HabitWording.contains(F.Check) && F.Level != Severity::Remark;
}

Outline outlineOf(const Results &Run, bool Folds,
                  ArrayRef<std::string> Arguments) {
  SmallVector<const Finding *> All(make_pointer_range(Run.Findings));
  sort(All, [](const Finding *A, const Finding *B) {
    return std::tuple(A->Level, mayBeHabit(*A), A) <
           std::tuple(B->Level, mayBeHabit(*B), B);
  });
  std::map<StringRef, std::vector<const Finding *>> ByCheck;
  for (const Finding *F : All)
    if (Folds && mayBeHabit(*F) && !F->Probe)
      ByCheck[F->Check].push_back(F);
  std::erase_if(ByCheck, [](const auto &Entry) {
    return Entry.second.size() <= MostSlips;
  });

  Outline Made;
  for (const Finding *F : All)
    if (F->Level == Severity::Remark)
      Made.Remarks.push_back(F);
    else if (F->Probe || !ByCheck.contains(F->Check))
      Made.Faults.push_back(F);
  for (std::vector<const Finding *> &Findings : make_second_range(ByCheck))
    Made.Habits.push_back(habitOf(std::move(Findings), Arguments));
  return Made;
}

} // namespace launchlint
