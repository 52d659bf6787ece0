#include "run/Variants.h"

#include "parse/Arguments.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

using Macros = std::set<std::string>;

constexpr unsigned MaxOtherVariants = 4, MaxOtherArchitectures = 4;

class Variants {
public:
  Variants(const Job &Unit, const LoweredUnit &Own, ProjectModules &Others,
           LintOptions Options)
      : Unit(Unit), Own(Own), Others(Others), Options(std::move(Options)) {}

  FileReport run() {
    Expected<const ir::Module *> First = Others.decode(Own);
    if (!First)
      return {.Failure = toString(First.takeError())};
    Others.GuessedMacros = Own.Notes.GuessedMacros;
    if (Unit.Reads.TestsArchitecture && !Unit.Flags.OlderArchs.empty())
      readForEachArchitecture(**First);
    else
      Report = lint(**First, Others, Options);
    settle(Report.Launches);
    if ((*First)->ForDevice)
      addLaunchesOf(*(*First)->ForDevice, {});
    for (const Macros &Choice : choices())
      if (VariantsLeft > 0 && any_of(Own.Inactive, [&](const auto &Launch) {
            return bringsIn(Choice, Launch);
          }))
        readWith(Choice);
    for (const InactiveLaunch &Launch : Own.Inactive)
      if (!isRead(Launch) && Launch.Line > 0)
        listUnread(Launch);
    if (Unit.Reads.TestsArchitecture && Unit.Flags.Arch.empty())
      Report.qualify(
          assuming(formatv("the build is for sm_{0} alone: the code tests "
                           "__CUDA_ARCH__, and no flag names an architecture",
                           defaultArchitecture().Capability)));
    return std::move(Report);
  }

private:
  static Location placeOf(const InactiveLaunch &Launch) {
    return {Launch.File, Launch.Line, Launch.Column, Launch.Line,
            Launch.Column};
  }

  void readForEachArchitecture(const ir::Module &Newest) {
    // A device runs the newest code of its own generation that it can.
    constexpr Int BeyondAll = 1000;
    struct Code {
      std::string Arch;
      const ir::Module *Module;
      Range Devices;
    };
    MapVector<uint64_t, Code> Distinct;
    Int Next = capabilityOf(Unit.Flags.Arch);
    Distinct[xxh3_64bits(Own.Module)] = {"", &Newest, {Next, BeyondAll}};
    std::vector<std::string> Unread;
    for (const std::string &Arch : reverse(Unit.Flags.OlderArchs)) {
      const SaveAndRestore Older(Others.Arch, Arch);
      const LoweredUnit Other =
          &Arch - Unit.Flags.OlderArchs.data() < MaxOtherArchitectures
              ? Others.lowerWith(Own.Notes.GuessedMacros)
              : LoweredUnit{.Failure = "too many"};
      const Int First = capabilityOf(Arch),
                Last = std::clamp(std::exchange(Next, First) - 1, First,
                                  First / 10 * 10 + 9);
      if (const auto Decoded = Other.Failure.empty()
                                   ? expectedToOptional(Others.decode(Other))
                                   : std::nullopt)
        Distinct
            .try_emplace(xxh3_64bits(Other.Module),
                         Code{Arch, *Decoded, {First, Last}})
            .first->second.Devices.Lo = First;
      else
        Unread.push_back(Arch);
    }
    for (const Code &Each : make_second_range(Distinct)) {
      const SaveAndRestore Older(Others.Arch, Each.Arch);
      const SaveAndRestore Devices(Options.Capabilities,
                                   std::optional(Each.Devices));
      if (Each.Module == &Newest)
        Report = lint(Newest, Others, Options);
      else
        addArchitecture(lint(*Each.Module, Others, Options), Each.Arch);
    }
    for (const std::string &Arch : Unread)
      Report.qualify(unknownBecause("the code for " + Arch + " was not read"));
  }

  void addArchitecture(FileReport More, const std::string &Arch) {
    for (Finding &F : More.Findings) {
      if (any_of(Report.Findings, [&](const Finding &Known) {
            return std::tie(Known.Check, Known.Where, Known.Launch) ==
                       std::tie(F.Check, F.Where, F.Launch) &&
                   Known.Level <= F.Level;
          }))
        continue;
      for (Fix &Remedy : F.Fixes)
        Remedy.require(false,
                       "the fault is not in the code for every architecture");
      F.Notes.push_back({F.Launch, "this is the code for " + Arch});
      Report.Findings.push_back(std::move(F));
    }
    for (LaunchRow &Row : More.Launches) {
      distrustEditsOf(Row.Kernel);
      if (const auto Same =
              std::ranges::find(Report.Launches, Row.Where, &LaunchRow::Where);
          Same != Report.Launches.end())
        Same->merge(Row);
      else
        Report.Launches.push_back(std::move(Row));
    }
  }

  void settle(ArrayRef<LaunchRow> Rows) {
    for (const LaunchRow &Row : Rows) {
      Options.Settled.insert(Row.Where);
      Lines.emplace(Row.Where.File, Row.Where.Line);
    }
  }

  bool isRead(const InactiveLaunch &Launch) const {
    return Launch.Line > 0 ? Lines.contains({Launch.File, Launch.Line})
                           : is_contained(Report.Sources, Launch.File);
  }

  bool isWanted(const InactiveLaunch &Launch) const {
    return !isRead(Launch) && !Launch.Macros.empty() &&
           none_of(Launch.Macros, [&](StringRef Macro) {
             return is_contained(
                 Unit.Flags.Macros,
                 "-U" + Macro.drop_front(2).split('=').first.str());
           });
  }

  bool bringsIn(const Macros &Choice, const InactiveLaunch &Launch) const {
    return isWanted(Launch) && all_of(Launch.Macros, [&](const auto &Macro) {
             return Choice.contains(Macro);
           });
  }

  /// All the macros at once, then those of each launch alone.
  std::vector<Macros> choices() const {
    std::vector<Macros> All(1);
    for (const InactiveLaunch &Launch : Own.Inactive) {
      if (!isWanted(Launch))
        continue;
      const Macros Needed(Launch.Macros.begin(), Launch.Macros.end());
      All.front().insert(Needed.begin(), Needed.end());
      if (!is_contained(drop_begin(All), Needed))
        All.push_back(Needed);
    }
    if (is_contained(drop_begin(All), All.front()))
      All.erase(std::find(std::next(All.begin()), All.end(), All.front()));
    return All;
  }

  /// Why these macros do not fit the project as it is here; empty if they do.
  std::string whyInconsistent(const LoweredUnit &Other) const {
    for (const std::string &Header : Other.Notes.MissingHeaders)
      if (!is_contained(Own.Notes.MissingHeaders, Header))
        return "header '" + Header + "' is not found";
    if (!Other.Failure.empty())
      return Other.Failure;
    // Where code is missing already, more code has more errors.
    return Own.Notes.ErrorCount == 0 && Other.Notes.ErrorCount > 0
               ? "there is an error: " + displayPath(Other.Notes.Errors.front())
               : "";
  }

  void readWith(const Macros &Choice) {
    --VariantsLeft;
    std::vector<std::string> Flags = Own.Notes.GuessedMacros;
    append_range(Flags, Choice);
    const LoweredUnit Other = Others.lowerWith(Flags);
    const std::string Objection = whyInconsistent(Other);
    if (!Objection.empty()) {
      Objections[Choice] = Objection;
    } else if (const auto Decoded = expectedToOptional(Others.decode(Other))) {
      Others.GuessedMacros = Flags;
      addLaunchesOf(**Decoded, Choice);
    }
  }

  std::optional<std::string> macrosFor(const Location &Launch) const {
    for (const InactiveLaunch &Each : Own.Inactive)
      if (Each.File == Launch.File &&
          (Each.Line == Launch.Line || Each.Line == 0))
        return join(Each.Macros, " ");
    return std::nullopt;
  }

  void addLaunchesOf(const ir::Module &Other, const Macros &Choice) {
    if (all_of(Other.Sites, [&](const ir::Site &Each) {
          return Options.Settled.contains(locate(Each.Where));
        }))
      return;
    FileReport More = lint(Other, Others, Options);
    for (Finding &F : More.Findings) {
      for (Fix &Remedy : F.Fixes)
        Remedy.require(Remedy.KeepsMeaning,
                       "the launch is compiled only with other macros");
      if (!Choice.empty())
        F.Notes.push_back(
            {F.Launch, "this launch is compiled with " +
                           macrosFor(F.Launch).value_or(join(Choice, " "))});
    }
    for (LaunchRow &Row : More.Launches) {
      distrustEditsOf(Row.Kernel);
      for (LaunchPlan &Plan : Row.Plans)
        Plan.Macros.assign(Choice.begin(), Choice.end());
    }
    settle(More.Launches);
    append_range(Report.Findings, More.Findings);
    append_range(Report.Launches, More.Launches);
    for (const std::string &Source : More.Sources)
      if (!is_contained(Report.Sources, Source))
        Report.Sources.push_back(Source);
  }

  /// An edit of a kernel was shown to be safe for one variant's launches only.
  void distrustEditsOf(StringRef Kernel) {
    for (Finding &F : Report.Findings)
      for (Fix &Remedy : F.Fixes)
        if (Remedy.EditsKernel &&
            StringRef(F.Kernel).split('<').first == Kernel)
          Remedy.require(false,
                         "the kernel is also launched under other macros");
  }

  void listUnread(const InactiveLaunch &Launch) {
    std::string Reason = "it is left out by " + Launch.Condition;
    const Macros Needed(Launch.Macros.begin(), Launch.Macros.end());
    if (Objections.contains(Needed))
      Reason += "; with " + join(Needed, " ") + ", " + Objections[Needed];
    else if (isWanted(Launch))
      Reason += "; to lint it, add '-- " + join(Needed, " ") + "'";
    LaunchRow Row = skippedRow(placeOf(Launch), Launch.Kernel, Reason);
    Row.Inactive = Launch.Condition;
    if (Launch.Condition == "#if 0")
      Row.Unused = "under '#if 0'";
    distrustEditsOf(Launch.Kernel);
    settle(Row);
    Report.Launches.push_back(std::move(Row));
  }

  const Job &Unit;
  const LoweredUnit &Own;
  ProjectModules &Others;
  LintOptions Options;
  FileReport Report;
  /// Those that have a row.
  std::set<std::pair<std::string, int64_t>> Lines;
  std::map<Macros, std::string> Objections;
  unsigned VariantsLeft = MaxOtherVariants;
};

} // namespace

FileReport lintVariants(const Job &Unit, const LoweredUnit &Own,
                        ProjectModules &Others, LintOptions Options) {
  return Variants(Unit, Own, Others, std::move(Options)).run();
}

} // namespace launchlint
