#include "run/ProjectModules.h"

#include "ir/Encoding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

bool hasName(const ir::Module &In, StringRef Name) {
  auto IsIt = [&](const auto &Each) { return Each.Name == Name; };
  return any_of(In.Functions, IsIt) || any_of(In.Globals, IsIt) ||
         any_of(In.Classes, IsIt) ||
         any_of(In.Templates, [&](const ir::Template &Pattern) {
           return IsIt(Pattern) || is_contained(Pattern.Calls, Name);
         });
}

} // namespace

void ProjectModules::note(Question Kind, StringRef About, StringRef Answer) {
  Given[static_cast<char>(Kind) + About.str()] =
      Lowered.cache().hashAnywhere(Answer, Unit.Root);
}

bool ProjectModules::isProgram() {
  const bool Answer = Unit.IsEmbedded
                          ? Sources.tree().facts(Unit.File).MayDefineMain
                          : Words.scopeOf(Unit.File).IsProgram;
  note(IsProgram, "", Answer ? "yes" : "no");
  return Answer;
}

std::vector<Mention> ProjectModules::mentionsOf(StringRef Word, Reach Among) {
  if (Unit.IsAlone)
    return {};
  std::vector<Mention> Found =
      Words.mentionsOf(Word, Among == Reach::Own ? folder() : Unit.Root);
  std::string Answer;
  for (const Mention &Each : Found)
    Answer += Each.File + (Each.AtTopLevel ? " +" : " -") +
              (Each.MayDefineMain ? "+" : "-") + (Each.MayUse ? "+ " : "- ");
  note(Among == Reach::Own ? OwnMentions : AllMentions, Word, Answer);
  return Found;
}

std::vector<std::string> ProjectModules::macrosUsing(StringRef Word) {
  if (Unit.IsAlone)
    return {};
  std::vector<std::string> Found = Words.macrosUsing(Word, folder());
  note(Macros, Word, join(Found, " "));
  return Found;
}

std::string ProjectModules::unitFor(StringRef Header) {
  std::string Found = Words.unitFor(Header, folder());
  note(UnitOf, Header, Found);
  return Found;
}

std::optional<Job> ProjectModules::jobFor(StringRef File) {
  std::optional<Job> Other = expectedToOptional(Sources.jobFor(File));
  if (Other && !Other->Failure.empty())
    Other.reset();
  note(JobOf, File, Other ? join(Lowered.keyOf(*Other), "\n") : "");
  return Other;
}

bool ProjectModules::stillGives(const Answers &Earlier) {
  return all_of(Earlier, [&](const auto &Entry) {
    const StringRef Asked = Entry.first, About = Asked.substr(1);
    switch (Asked.empty() ? IsProgram : static_cast<Question>(Asked.front())) {
    case IsProgram:
      isProgram();
      break;
    case OwnMentions:
      mentionsOf(About, Reach::Own);
      break;
    case AllMentions:
      mentionsOf(About, Reach::Project);
      break;
    case Macros:
      macrosUsing(About);
      break;
    case UnitOf:
      unitFor(About);
      break;
    case JobOf:
      jobFor(About);
      break;
    }
    return Given[Entry.first] == Entry.second;
  });
}

const SourceFile *ProjectModules::open(StringRef Path) {
  const auto [Entry, Added] = Texts.try_emplace(Path);
  auto &[Text, File] = Entry->second;
  if (Added) {
    Text = expectedToOptional(readSource(Path, Unsaved)).value_or("");
    Text = joinLaunchBrackets(Text).value_or(Text);
    File = {Path.str(), Text};
  }
  return &File;
}

Expected<const ir::Module *> ProjectModules::decode(const LoweredUnit &Done) {
  auto Add = [&](StringRef Bytes) -> Error {
    if (Error E = ir::decodeModule(Bytes, [&](StringRef Path) {
                    return open(Done.Moved(Path));
                  }).moveInto(Decoded.emplace_back()))
      return E;
    ir::Module &Made = *Decoded.back();
    Made.Path = Done.Moved(Made.Path);
    transform(Made.Sources, Made.Sources.begin(), std::cref(Done.Moved));
    sort(Made.Sources);
    return Error::success();
  };
  if (Error E = Add(Done.Module))
    return E;
  ir::Module *Device = Decoded.back().get();
  if (Done.HostModule.empty())
    return Device;
  if (Error E = Add(Done.HostModule))
    return E;
  Decoded.back()->ForDevice = Device;
  return Device->ForHost = Decoded.back().get();
}

LoweredUnit ProjectModules::lowerWith(Job Variant,
                                      ArrayRef<std::string> Macros) {
  Variant.Flags.Macros.insert(Variant.Flags.Macros.begin(), Macros.begin(),
                              Macros.end());
  if (!Arch.empty())
    Variant.Flags.Arch = Arch;
  LoweredUnit Done = Lowered.get(Variant, /*IsLinked=*/true);
  Inputs.merge(Done.Inputs);
  AnyFailure |= !Done.Failure.empty();
  if (!Done.Failure.empty() && Variant.File != Unit.File)
    Failures.emplace(Variant.File, Done.Failure);
  return Done;
}

LoweredUnit ProjectModules::lowerWith(ArrayRef<std::string> Macros) {
  return lowerWith(Unit, Macros);
}

const ir::Module *ProjectModules::load(StringRef File, StringRef Word) {
  std::optional<Job> Other = jobFor(File);
  // Files of callers that are this heavy take minutes, and add little.
  constexpr size_t MostLinkedBytes = 64 << 20;
  if (!Other || (Other->IsHostOnly && LinkedBytes > MostLinkedBytes))
    return nullptr;
  std::vector<std::string> Guessed = GuessedMacros;
  LoweredUnit Done;
  auto Lower = [&]() -> const ir::Module * {
    Done = lowerWith(*Other, Guessed);
    LinkedBytes += Done.Module.size();
    return Done.Failure.empty()
               ? expectedToOptional(decode(Done)).value_or(nullptr)
               : nullptr;
  };
  // A file that is linted too has been lowered with guesses of its own, which
  // serve unless one of these brings in more of it.
  if (!Guessed.empty() && Sources.tree().facts(File).MayLaunch) {
    const LoweredUnit Alone = lowerWith(*Other, {});
    if (none_of(Guessed, [&](StringRef Flag) {
          return Alone.Hidden.contains(Flag.drop_front(2).str());
        }))
      Guessed.clear();
  }
  const ir::Module *Loaded = Lower();
  if (Loaded && !hasName(*Loaded, Word)) {
    const auto Hiding = find_if(Done.Hidden, [&](const auto &Entry) {
      return StringRef(Entry.second).contains(" " + Word.str() + " ");
    });
    if (Hiding != Done.Hidden.end()) {
      Guessed.push_back("-D" + Hiding->first);
      Loaded = Lower();
    }
  }
  append_range(Guessed, Done.Notes.GuessedMacros);
  if (Loaded &&
      !is_contained(map_range(Linked, std::mem_fn(&LinkedUnit::File)), File))
    Linked.push_back({File.str(), Loaded->Sources, Guessed});
  return Loaded;
}

std::string
ProjectModules::summaryOf(StringRef File, StringRef Word,
                          function_ref<std::string(const ir::Module &)> Make) {
  const std::optional<Job> Other = jobFor(File);
  if (!Other)
    return "";
  std::vector<std::string> Key = Lowered.keyOf(*Other);
  append_values(Key, "calls of", Word.str(), Arch, join(GuessedMacros, " "));
  const std::string Path = Lowered.cache().pathFor(Key, Unit.Root);
  std::optional<CacheEntry> Entry = Lowered.cache().load(Path, Unit.Root);
  if (!Entry) {
    // What is linked must not depend on what the cache holds.
    ProjectModules Apart(Unit, Sources, Words, Lowered, Unsaved);
    Apart.GuessedMacros = GuessedMacros;
    Apart.Arch = Arch;
    Entry.emplace();
    Entry->Contents = Apart.ModuleSource::summaryOf(File, Word, Make);
    Entry->Inputs = std::move(Apart.Inputs);
    AnyFailure |= Apart.AnyFailure;
    if (!Apart.AnyFailure)
      Lowered.cache().store(Path, *Entry, Unit.Root);
  }
  Inputs.merge(Entry->Inputs);
  return Entry->Contents;
}

} // namespace launchlint
