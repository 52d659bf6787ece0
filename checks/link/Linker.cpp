#include "link/Linker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Path.h"

#include <set>

namespace launchlint {
namespace {

using Reach = ModuleSource::Reach;

/// How many files are lowered in search of one definition.
constexpr size_t MaxCandidates = 4;
constexpr size_t MaxPrograms = 4;

/// The length of the folder that holds both.
size_t nearness(llvm::StringRef A, llvm::StringRef B) {
  return A.take_front(llvm::mismatch(A, B).first - A.begin()).rfind('/') + 1;
}

/// The identifier that a file must hold to use or define \p F.
llvm::StringRef wordFor(const ir::Function &F) {
  return F.has(ir::Function::IsOperator) && F.Owner && F.Owner->Definition
             ? F.Owner->Definition->Name
             : F.Name;
}

} // namespace

Linker::Linker(const ir::Module &Own, ModuleSource &Source) : Source(Source) {
  add(Own);
}

void Linker::add(const ir::Module &New) {
  Modules.push_back(&New);
  Read.insert(New.Path);
  Read.insert_range(New.Sources);
  if (New.definesMain())
    HaveMain.insert(&New);
  for (const ir::Function &F : New.Functions) {
    if (!F.hasBody() || F.Symbol.empty())
      continue;
    Definitions &Known = Functions[F.Symbol];
    if (llvm::none_of(Known, [&](const ir::Function *Copy) {
          return Copy->Where == F.Where;
        }))
      Known.push_back(&F);
  }
  for (const ir::Variable &V : New.Globals)
    if (!V.Symbol.empty())
      Variables[V.Symbol].push_back(&V);
  Resolved.clear();
}

bool Linker::load(llvm::StringRef File, llvm::StringRef Word) {
  if (hasRead(File))
    return true;
  if (Failed.contains(File) || Modules.size() > MaxModules)
    return false;
  const ir::Module *Loaded = Source.load(File, Word);
  if (Loaded)
    add(*Loaded);
  else
    Failed.insert(File);
  return Loaded != nullptr;
}

Linker::Definitions Linker::nearestDefinitions(const ir::Function &F) const {
  Definitions Nearest;
  size_t Best = 0;
  for (const ir::Function *Candidate : Functions.lookup(F.Symbol)) {
    // Two files with a `main` are two programs.
    if (Candidate->has(ir::Function::IsInternal) ||
        (HaveMain.contains(F.In) && HaveMain.contains(Candidate->In)))
      continue;
    const size_t Near = nearness(F.In->Path, Candidate->In->Path);
    if (Near > Best)
      Nearest.clear();
    if (Near >= Best)
      Nearest.push_back(Candidate);
    Best = std::max(Best, Near);
  }
  // Of alternatives, such as one for the CPU, the linted file is the one that
  // matters.
  if (!Nearest.empty() && Nearest.front()->In == &own())
    Nearest.truncate(1);
  return Nearest;
}

const ir::Function &Linker::resolve(const ir::Function &F) const {
  if (F.Symbol.empty() ||
      (F.hasBody() &&
       (F.In->ForHost ||
        F.Symbol.find(ir::Function::OrdinalMark) != std::string::npos)))
    return F;
  const auto [Entry, Added] = Resolved.try_emplace(&F, &F);
  if (!Added)
    return *Entry->second;
  if (F.hasBody()) {
    for (const ir::Function *Copy : Functions.lookup(F.Symbol))
      if (Copy->Where == F.Where)
        Entry->second = Copy;
  } else if (const Definitions Found = nearestDefinitions(F);
             Found.size() == 1 && !F.has(ir::Function::IsInternal)) {
    Entry->second = Found.front();
  }
  return *Entry->second;
}

const ir::Function &Linker::forDevice(const ir::Function &Kernel) {
  if (const ir::Module *Device = Kernel.In->ForDevice)
    for (const ir::Function &Twin : Device->Functions)
      if (Twin.hasBody() && Twin.Symbol == Kernel.Symbol)
        return Twin;
  // A function belongs to its module, and is never a temporary.
  return Kernel; // NOLINT(bugprone-return-const-ref-from-parameter)
}

std::vector<std::string> Linker::rivalDefinitions(const ir::Function &F) const {
  std::vector<std::string> Files;
  if (const Definitions Found = nearestDefinitions(F); Found.size() > 1)
    for (const ir::Function *Rival : Found)
      Files.push_back(llvm::sys::path::filename(Rival->In->Path).str());
  return Files;
}

const ir::Variable &Linker::resolve(const ir::Variable &V) const {
  // Each side has its own constants, but they share the device's memory.
  if (V.In && V.In->ForHost) {
    for (const ir::Variable &Twin : V.In->ForHost->Globals)
      if (V.Lives != ir::Storage::Host && Twin.Name == V.Name &&
          Twin.Where == V.Where)
        return resolve(Twin);
    if (V.IsDefined)
      return V;
  }
  const auto Known = Variables.find(V.Symbol);
  if (Known == Variables.end())
    return V;
  // A file that has its own definition may be another program.
  for (const ir::Variable *Copy : Known->second)
    if (Copy->IsDefined && (!V.IsDefined || Copy->Where == V.Where))
      return *Copy;
  return V.IsDefined ? V : *Known->second.front();
}

bool Linker::mayChange(const ir::Variable &V) const {
  return V.IsModified || Exposed.contains(V.Symbol) ||
         llvm::any_of(Variables.lookup(V.Symbol),
                      [&](const ir::Variable *Copy) {
                        return Copy->IsModified && &resolve(*Copy) == &V;
                      });
}

void Linker::loadLikeliest(llvm::StringRef Word, llvm::StringRef Class,
                           const Span &Declared, const ir::Module &From,
                           llvm::function_ref<bool()> Found) {
  const llvm::StringRef Stem =
      Declared.valid() ? llvm::sys::path::stem(Declared.File->Path) : "";
  auto Rank = [&](const Mention &Each) {
    return std::pair(llvm::sys::path::stem(Each.File) == Stem,
                     nearness(Each.File, From.Path));
  };
  size_t Tried = 0;
  for (const Reach Among : {Reach::Own, Reach::Project}) {
    std::vector<Mention> Candidates = Source.mentionsOf(Word, Among);
    llvm::StringSet<> OfClass;
    if (!Class.empty())
      for (const Mention &Each : Source.mentionsOf(Class, Among))
        OfClass.insert(Each.File);
    llvm::erase_if(Candidates, [&](const Mention &Each) {
      return Each.IsHeader || hasRead(Each.File) ||
             !(Each.AtTopLevel || Rank(Each).first) ||
             (!Class.empty() && !OfClass.contains(Each.File)) ||
             (Each.MayDefineMain &&
              (Among == Reach::Project || HaveMain.contains(&From)));
    });
    llvm::sort(Candidates, [&](const Mention &A, const Mention &B) {
      return Rank(A) != Rank(B) ? Rank(A) > Rank(B) : A.File < B.File;
    });
    for (auto [I, Each] : llvm::enumerate(Candidates)) {
      // One that is as likely as the last may hold a rival definition.
      const bool Rival = I > 0 && Rank(Each) == Rank(Candidates[I - 1]);
      if ((Found() && !Rival) || ++Tried > MaxCandidates)
        return;
      load(Each.File, Word);
    }
    if (Found() || !isProgram())
      return;
  }
}

bool Linker::loadDefinition(const ir::Function &F) {
  if (F.Symbol.empty() || F.has(ir::Function::IsInternal) ||
      resolve(F).hasBody() || !Sought.insert(F.Symbol).second)
    return false;
  const ir::Class *Owner = F.Owner ? F.Owner->Definition : nullptr;
  loadLikeliest(wordFor(F), Owner ? Owner->Name : "", F.Where, *F.In,
                [&] { return !nearestDefinitions(F).empty(); });
  return resolve(F).hasBody();
}

bool Linker::loadDefinition(const ir::Variable &V) {
  if (V.Symbol.empty() || resolve(V).IsDefined ||
      !Sought.insert(V.Symbol).second)
    return false;
  loadLikeliest(V.Name, "", V.Where, *V.In,
                [&] { return resolve(V).IsDefined; });
  if (resolve(V).Initializer && !V.Of->Const &&
      !loadMentions(V.Name, MaxCandidates))
    Exposed.insert(V.Symbol);
  return resolve(V).Initializer != nullptr;
}

const ir::Function *Linker::kernelNamed(llvm::StringRef Name) {
  ir::Function &Declared = NamedAtRunTime[Name];
  Declared.In = &own();
  Declared.Name = Name;
  Declared.Symbol = ("c:@F@" + Name).str();
  loadDefinition(Declared);
  const ir::Function &Found = resolve(Declared);
  return Found.has(ir::Function::IsKernel) ? &Found : nullptr;
}

bool Linker::loadMethods(const ir::Class &Class) {
  if (!Sought.insert(Class.Symbol).second)
    return false;
  const size_t Before = Modules.size();
  for (const ir::Function *Constructor : Class.Constructors)
    loadDefinition(*Constructor);
  // Setters are where the constructors are, or in a file named like the header.
  if (Class.Where.valid())
    for (const Mention &Each : Source.mentionsOf(Class.Name, Reach::Own))
      if (!Each.IsHeader && Each.AtTopLevel &&
          llvm::sys::path::stem(Each.File) ==
              llvm::sys::path::stem(Class.Where.File->Path))
        load(Each.File, Class.Name);
  return Modules.size() > Before;
}

std::vector<Mention> Linker::usersOf(llvm::StringRef Word) const {
  constexpr size_t MaxMacros = 16;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Words;
  Words.insert(Word.str());
  std::vector<Mention> Users;
  for (size_t Done = 0; Done < std::min(Words.size(), MaxMacros); ++Done) {
    const std::string Next = Words[Done];
    Words.insert_range(Source.macrosUsing(Next));
    for (Mention &Each : Source.mentionsOf(Next, Reach::Own))
      if (!(Each.MayDefineMain && HaveMain.contains(&own())) &&
          llvm::none_of(Users, [&](const Mention &Known) {
            return Known.File == Each.File;
          }))
        Users.push_back(std::move(Each));
  }
  return Users;
}

bool Linker::isInterface(const ir::Function &F) const {
  return !F.Symbol.empty() && F.has(ir::Function::IsPublic) &&
         !F.has(ir::Function::IsInternal) && !isProgram() &&
         llvm::any_of(usersOf(wordFor(F)), [&](const Mention &Each) {
           return Each.File != F.In->Path;
         });
}

bool Linker::isKnownElsewhere(const ir::Function &F) const {
  const bool IsPrivate = F.has(ir::Function::IsInternal) && F.Where.valid() &&
                         F.Where.File->Path == own().Path;
  return !IsPrivate &&
         llvm::any_of(usersOf(wordFor(F)), [&](const Mention &Each) {
           return !llvm::binary_search(own().Sources, Each.File) &&
                  Each.File != F.In->Path;
         });
}

bool Linker::mayHaveOtherUsers(const ir::Function &F) const {
  return llvm::any_of(usersOf(wordFor(F)), [&](const Mention &Each) {
    return !llvm::binary_search(F.In->Sources, Each.File);
  });
}

bool Linker::loadMentions(llvm::StringRef Word, size_t Limit) {
  std::vector<Mention> Users = usersOf(Word);
  llvm::erase_if(Users, [&](const Mention &Each) {
    return !Each.MayUse || llvm::binary_search(own().Sources, Each.File);
  });
  // The sources often bring the headers along.
  std::ranges::sort(Users, {}, [](const Mention &Each) {
    return std::tie(Each.IsHeader, Each.File);
  });
  const size_t Headers = std::ranges::count(Users, true, &Mention::IsHeader);
  // A library's tests and examples are many, costly, and tell much the same.
  const size_t Programs =
      HaveMain.size() + llvm::count_if(Users, [&](const Mention &Each) {
        return Each.MayDefineMain && !hasRead(Each.File);
      });
  if (Users.size() - Headers > Limit || Headers > Limit ||
      Programs > std::max<size_t>(MaxPrograms, HaveMain.size()))
    return false;
  bool Complete = true;
  for (const Mention &Each : Users) {
    if (Each.IsHeader && !hasRead(Each.File))
      load(Source.unitFor(Each.File), Word);
    Complete &= load(Each.File, Word);
  }
  return Complete;
}

bool Linker::loadUsers(const ir::Function &F, size_t Limit) {
  const llvm::StringRef Word = wordFor(F);
  if (!loadMentions(Word, Limit))
    return false;
  // A template in a header calls it only where that template is instantiated.
  llvm::SetVector<llvm::StringRef> Words;
  Words.insert(Word);
  for (size_t Done = 0; Done < Words.size() && Done <= Limit; ++Done) {
    if (Done > 0 && !loadMentions(Words[Done], Limit))
      continue;
    for (const ir::Module *Each : Modules)
      for (const ir::Template &Pattern : Each->Templates)
        if (Pattern.Where.valid() && Pattern.Where.File->Path != Each->Path &&
            llvm::is_contained(Pattern.Calls, Words[Done]))
          Words.insert(Pattern.Name);
  }
  return true;
}

} // namespace launchlint
