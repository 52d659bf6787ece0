#include "fix/Compilation.h"

#include "fix/Edits.h"
#include "project/Words.h"
#include "run/Builds.h"

using namespace llvm;

namespace launchlint {
namespace {

/// After so many halvings, all the fixes that are left count as breaking.
constexpr unsigned MaxHalvings = 4;

/// Empty if there is none.
std::string newError(const ParseResult &Before, const ParseResult &After) {
  for (const std::string &Each : After.Complaints)
    // Only the first errors are listed, so one that is gone lets another in.
    if (After.ErrorCount >= Before.ErrorCount &&
        count(After.Complaints, Each) > count(Before.Complaints, Each))
      return Each;
  return After.ErrorCount > Before.ErrorCount ? "there are more parse errors"
                                              : "";
}

class Trial {
public:
  Trial(const Settings &Given, const Overrides &Draft)
      : Given(Given), Draft(Draft) {}

  Expected<std::vector<ParseResult>> parse(ArrayRef<Build> Builds,
                                           ArrayRef<const Fix *> Fixes) {
    std::vector<Edit> Edits;
    for (const Fix *Each : Fixes)
      append_range(Edits, Each->Edits);
    Expected<Overrides> Changed = applyEdits(Edits, Draft);
    if (!Changed)
      return Changed.takeError();
    Changed->insert(Draft.begin(), Draft.end());
    return parseEach(Builds, Given, *Changed);
  }

  /// Together, \p Fixes bring \p Problem into that build.
  Error blame(const Build &In, const ParseResult &Before,
              ArrayRef<const Fix *> Fixes, const std::string &Problem,
              unsigned Halvings = 0) {
    const size_t Known = Breaking.size();
    if (Fixes.size() > 1 && Halvings < MaxHalvings)
      for (const ArrayRef<const Fix *> Half :
           {Fixes.take_front(Fixes.size() / 2),
            Fixes.drop_front(Fixes.size() / 2)}) {
        Expected<std::vector<ParseResult>> After = parse(In, Half);
        if (!After)
          return After.takeError();
        if (const std::string Own = newError(Before, After->front());
            !Own.empty())
          if (Error E = blame(In, Before, Half, Own, Halvings + 1))
            return E;
      }
    if (Breaking.size() == Known)
      for (const Fix *Each : Fixes)
        Breaking[Each] = "in " + displayPath(In.Unit) +
                         (In.Macro.empty() ? "" : " with " + In.Macro) + ", " +
                         Problem;
    return Error::success();
  }

  std::map<const Fix *, std::string> Breaking;

private:
  const Settings &Given;
  const Overrides &Draft;
};

} // namespace

Expected<std::map<const Fix *, std::string>>
findBreaking(ArrayRef<const Fix *> Fixes, const Settings &Given,
             const Overrides &Draft) {
  std::set<std::string> Files, Called;
  for (const Fix *Each : Fixes)
    for (const Edit &Change : Each->Edits) {
      Files.insert(Change.File);
      forEachWord(Change.Replacement, [&](const Word &Name) {
        if (*Name.Text.end() == '(')
          Called.emplace(Name.Text);
      });
    }
  Expected<std::vector<Build>> Builds = buildsOf(Files, Called, Given, Draft);
  if (!Builds)
    return Builds.takeError();
  Trial Tried(Given, Draft);
  std::vector<ParseResult> Before, After;
  if (Error E = Tried.parse(*Builds, {}).moveInto(Before))
    return E;
  if (Error E = Tried.parse(*Builds, Fixes).moveInto(After))
    return E;
  for (const auto [In, Old, New] : zip(*Builds, Before, After)) {
    const std::string Problem = newError(Old, New);
    const auto Suspects =
        to_vector(make_filter_range(Fixes, [&](const Fix *Each) {
          return any_of(Each->Edits, [&](const Edit &Change) {
            return In.Reads.contains(Change.File);
          });
        }));
    // What is left is tried again, so one culprit among the suspects will do.
    if (!Problem.empty() && none_of(Suspects, [&](const Fix *Each) {
          return Tried.Breaking.contains(Each);
        }))
      if (Error E = Tried.blame(In, Old, Suspects, Problem))
        return E;
  }
  return std::move(Tried.Breaking);
}

} // namespace launchlint
