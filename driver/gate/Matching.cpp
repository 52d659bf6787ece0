// Which entry of a baseline stands for which finding.
#include "gate/Baseline.h"

#include "gate/Fingerprint.h"
#include "project/Words.h"

using namespace llvm;

namespace launchlint {
namespace {

using Entry = Baseline::Entry;

class Matcher {
public:
  Matcher(ArrayRef<Entry> Entries, ArrayRef<Finding> Findings, TextCache &Texts)
      : Findings(Findings), Texts(Texts), SpentOn(Findings.size()) {
    for (const Entry &Each : Entries)
      Unspent[Each.Check].push_back(&Each);
    for (const auto [Index, F] : enumerate(Findings))
      Places.emplace_back(Index, Entry::of(F, Texts));
    for (const auto [Index, F] : enumerate(Findings))
      for (const Location &Place : F.AlsoAt) {
        Finding There = F;
        There.Where = Place;
        Places.emplace_back(Index, Entry::of(There, Texts));
      }
  }

  /// The least disturbed go first, so that the one left over is the new copy.
  void run() {
    for (unsigned Changed = 0; Changed <= ContextLines; ++Changed)
      for (const bool NeedsSameSite : {true, false})
        spend([&](const Entry &Old, const Entry &New, const Finding &) {
          return Old.Fault == New.Fault && Old.File == New.File &&
                 (!NeedsSameSite || Old.Site == New.Site) &&
                 inCommon(Old, New) + Changed >= ContextLines;
        });
    // Without a header, less of a launch is parsed, so less of it is flagged.
    spend([](const Entry &Old, const Entry &New, const Finding &F) {
      return Old.File == New.File && Old.Context == New.Context &&
             F.Where.File == F.Launch.File && F.Launch.Line <= F.Where.Line &&
             F.Where.Line <= F.Launch.EndLine;
    });
    // The flagged code was edited, and the same is still to be said of it.
    spend([](const Entry &Old, const Entry &New, const Finding &) {
      return Old.File == New.File && Old.Kernel == New.Kernel &&
             Old.Claim == New.Claim && inCommon(Old, New) >= ContextLines / 2;
    });
    // It moved to another file.
    for (const unsigned Least : {ContextLines, ContextLines / 2, 1U})
      spend([&](const Entry &Old, const Entry &New, const Finding &) {
        return Old.Fault == New.Fault && inCommon(Old, New) >= Least &&
               !isStillInPlace(Old);
      });
    // Its kernel or its variables were renamed.
    spend([&](const Entry &Old, const Entry &New, const Finding &) {
      return Old.Outline == New.Outline &&
             (Old.Kernel == New.Kernel
                  ? Old.File == New.File && Old.Context != New.Context
                  : !namesKernel(Old));
    });
  }

  std::vector<bool> accepted() const {
    std::vector<bool> All(SpentOn.begin(), SpentOn.end());
    // An entry without a certainty was written when one finding stood for all
    // of one place, and for all of one cause and launch.
    for (const auto [F, Spent] : zip(Findings, SpentOn))
      if (Spent && Spent->Certainty.empty())
        for (const auto [Index, Other] : enumerate(Findings))
          if (Other.Check == F.Check &&
              (Other.Where == F.Where ||
               (F.Cause && Other.Cause == F.Cause && Other.Launch == F.Launch)))
            All[Index] = true;
    return All;
  }

  std::vector<Entry> unspent() const {
    std::vector<Entry> All;
    for (const auto &OfCheck : Unspent)
      append_range(All, make_pointee_range(OfCheck.second));
    return All;
  }

private:
  static unsigned inCommon(const Entry &Old, const Entry &New) {
    return linesInCommon(Old.Context, New.Context);
  }

  /// What was only possible when it was accepted is now certain.
  static bool hasWorsened(const Entry &Old, const Finding &F) {
    return F.isCertainError() && !Old.Certainty.empty() &&
           Old.Certainty != nameOf(F.Sureness);
  }

  void spend(function_ref<bool(const Entry &, const Entry &, const Finding &)>
                 Matches) {
    for (const auto &[Index, New] : Places) {
      if (SpentOn[Index])
        continue;
      const Finding &F = Findings[Index];
      std::vector<const Entry *> &Left = Unspent[New.Check];
      const auto Old = find_if(Left, [&](const Entry *Each) {
        return Matches(*Each, New, F) && !hasWorsened(*Each, F);
      });
      if (Old != Left.end()) {
        SpentOn[Index] = *Old;
        Left.erase(Old);
      }
    }
  }

  /// Then the same code elsewhere is a copy, even if this file was not linted.
  bool isStillInPlace(const Entry &Old) {
    const auto [Known, IsNew] = InPlace.try_emplace(&Old);
    if (IsNew)
      Known->second = holdsContext(Texts[Old.File], Old.Context);
    return Known->second;
  }

  bool namesKernel(const Entry &Old) {
    const StringRef Name = StringRef(Old.Kernel).split('<').first;
    bool Does = false;
    forEachWord(Texts[Old.File].text(),
                [&](const Word &Each) { Does |= Each.Text == Name; });
    return Does;
  }

  ArrayRef<Finding> Findings;
  TextCache &Texts;
  /// Each finding as an entry, once for each place that shows its fault.
  std::vector<std::pair<size_t, Entry>> Places;
  std::vector<const Entry *> SpentOn;
  StringMap<std::vector<const Entry *>> Unspent; ///< By check.
  DenseMap<const Entry *, bool> InPlace;
};

} // namespace

std::vector<bool> Baseline::accepts(ArrayRef<Finding> Findings,
                                    TextCache &Texts,
                                    std::vector<Entry> *Unused) const {
  if (Entries.empty())
    return std::vector<bool>(Findings.size());
  Matcher Pairs(Entries, Findings, Texts);
  Pairs.run();
  if (Unused)
    *Unused = Pairs.unspent();
  return Pairs.accepted();
}

} // namespace launchlint
