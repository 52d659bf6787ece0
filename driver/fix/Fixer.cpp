#include "fix/Fixer.h"

#include "fix/Compilation.h"
#include "project/Project.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

/// A fix may overlap another, or bring the next fault to light.
constexpr int MaxRounds = 8;

/// Tells a finding from most others although its line has moved.
std::string identityOf(const Finding &F) {
  // Trading one slow access for another is no gain.
  return F.Check + F.Where.File + F.Kernel +
         (F.Level == Severity::Remark ? "" : F.Message);
}

StringMap<size_t> countFaults(const Results &Run) {
  StringMap<size_t> Counts;
  for (const Finding &F : Run.Findings)
    Counts[identityOf(F)] += 1 + count_if(F.Notes, [](const Note &Each) {
                               return Each.Message == SameCauseNote;
                             });
  return Counts;
}

std::string placeOf(const Finding &F) {
  return formatv("{0}:{1}", displayPath(F.Where.File), F.Where.Line);
}

} // namespace

Fixer::Fixer(ArrayRef<std::string> Paths, const Settings &Given,
             bool AllowUnsafe)
    : Given(Given), Roots(projectRoots(Paths)), AllowUnsafe(AllowUnsafe) {}

std::string Fixer::keyOf(const Finding &F, const Fix &Remedy) const {
  return identityOf(F) + Remedy.Message +
         Texts[F.Where.File].line(F.Where.Line).str();
}

std::string Fixer::whyRefused(const Results &Run, const Finding &F,
                              const Fix &Remedy) const {
  for (const Edit &Change : Remedy.Edits) {
    // An installed header may lie within the project's folder, but is no unit's
    // source.
    if (none_of(Roots,
                [&](StringRef Root) { return isWithin(Change.File, Root); }) ||
        none_of(Run.Files, [&](const LintedFile &Unit) {
          return Unit.readerOf(Change.File);
        }))
      return displayPath(Change.File) + " is not part of the project";
    if (Change.File == F.Where.File)
      continue;
    Project Sources(Given, Toolkit(), Draft);
    if (const auto Config =
            expectedToOptional(Sources.configurationFor(Change.File));
        !Config || (*Config)->excludes(Change.File))
      return displayPath(Change.File) + " is excluded";
  }
  const auto Known = Refused.find(keyOf(F, Remedy));
  return Known == Refused.end() ? "" : Known->second;
}

Expected<ChosenFixes> Fixer::choose(const Results &Run) {
  while (true) {
    ChosenFixes Chosen = chooseFixes(Run.Findings, [&](const Finding &F,
                                                       const Fix &Remedy) {
      return (Remedy.Safe || AllowUnsafe) && whyRefused(Run, F, Remedy).empty();
    });
    std::vector<const Fix *> Taken = Chosen.Taken;
    erase(Taken, nullptr);
    if (Taken.empty())
      return Chosen;
    auto Breaking = findBreaking(Taken, Given, Draft);
    if (!Breaking)
      return Breaking.takeError();
    if (Breaking->empty())
      return Chosen;
    for (const auto [F, Remedy] : zip(Run.Findings, Chosen.Taken))
      if (Breaking->contains(Remedy))
        Refused[keyOf(F, *Remedy)] =
            "it would not compile: " + Breaking->at(Remedy);
  }
}

/// False if every fix has helped.
bool Fixer::refuseUseless(const Results &Before, const ChosenFixes &Chosen,
                          const Results &After) {
  const StringMap<size_t> Old = countFaults(Before), New = countFaults(After);
  const size_t Known = Refused.size();
  for (const auto [F, Remedy] : zip(Before.Findings, Chosen.Taken))
    if (Remedy && New.lookup(identityOf(F)) >= Old.lookup(identityOf(F)))
      Refused[keyOf(F, *Remedy)] = "the fault would remain";
  return Refused.size() > Known;
}

Error Fixer::fix(GatedResults &Run, Linting Lint) {
  for (int Round = 0; Round < MaxRounds;) {
    Expected<ChosenFixes> Chosen = choose(Run);
    if (!Chosen || Chosen->Edits.empty())
      return Chosen.takeError();
    Expected<Overrides> Next = applyEdits(to_vector(Chosen->Edits), Draft);
    if (!Next)
      return Next.takeError();
    Next->insert(Draft.begin(), Draft.end());
    Expected<GatedResults> After = Lint(*Next);
    if (!After)
      return After.takeError();
    if (refuseUseless(Run, *Chosen, *After))
      continue;
    for (const auto [F, Remedy] : zip(Run.Findings, Chosen->Taken))
      if (Remedy) {
        // Two fixes may undo each other.
        Refused[keyOf(F, *Remedy)] = "the same fix was made once already";
        Log += formatv(
            "{0}: fixed: {1} [{2}]{3}\n", placeOf(F), Remedy->Message, F.Check,
            Remedy->Safe ? "" : " (unsafe: " + Remedy->WhyUnsafe + ")");
      }
    Draft = std::move(*Next);
    Texts = TextCache(Draft);
    Run = std::move(*After);
    ++Round;
  }
  return Error::success();
}

void Fixer::explain(const Results &Run, raw_ostream &Out) const {
  std::map<std::string, std::vector<const Finding *>> Unsafe;
  size_t Count = 0;
  for (const Finding &F : Run.Findings) {
    std::string Refusal;
    for (const Fix &Remedy : F.Fixes) {
      if (Remedy.Edits.empty())
        continue;
      if (const std::string Why = whyRefused(Run, F, Remedy); !Why.empty()) {
        Refusal = Refusal.empty() ? Why : Refusal;
      } else if (!Remedy.Safe && !AllowUnsafe) {
        Unsafe[Remedy.WhyUnsafe].push_back(&F);
        ++Count;
        break;
      }
    }
    if (!Refusal.empty())
      Out << formatv("{0}: not fixed: {1} [{2}]\n", placeOf(F), Refusal,
                     F.Check);
  }
  if (Count > 0)
    Out << "--unsafe-fixes would fix " << Count << " more:\n";
  for (const auto &[Why, Findings] : Unsafe)
    Out << formatv("  {0}{1}: {2}\n", placeOf(*Findings.front()),
                   Findings.size() == 1
                       ? ""
                       : formatv(" and {0} more", Findings.size() - 1).str(),
                   Why);
}

} // namespace launchlint
