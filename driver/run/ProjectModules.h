// The project as one linted file sees it. It notes each question that the
// linker asks, because a cached result holds only while the answers stay the
// same.
#pragma once

#include "project/WordIndex.h"
#include "run/Modules.h"

namespace launchlint {

/// Another unit that was loaded for the linted one.
struct LinkedUnit {
  std::string File;
  std::vector<std::string> Sources, GuessedMacros;
};

class ProjectModules : public ModuleSource {
public:
  /// Each question, with the hash of its answer.
  using Answers = std::map<std::string, uint64_t>;

  ProjectModules(const Job &Unit, Project &Sources, WordIndex &Words,
                 Modules &Lowered, const Overrides &Unsaved)
      : Unit(Unit), Sources(Sources), Words(Words), Lowered(Lowered),
        Unsaved(Unsaved) {}

  bool isProgram() override;
  std::vector<Mention> mentionsOf(llvm::StringRef Word, Reach Among) override;
  std::vector<std::string> macrosUsing(llvm::StringRef Word) override;
  std::string unitFor(llvm::StringRef Header) override;
  const ir::Module *load(llvm::StringRef File, llvm::StringRef Word) override;
  std::string
  summaryOf(llvm::StringRef File, llvm::StringRef Word,
            llvm::function_ref<std::string(const ir::Module &)> Make) override;

  /// The host's module, where there are two. It lives as long as this does.
  llvm::Expected<const ir::Module *> decode(const LoweredUnit &Done);
  /// The linted file with further `-D` options.
  LoweredUnit lowerWith(llvm::ArrayRef<std::string> Macros);
  /// Asks the questions again.
  bool stillGives(const Answers &Earlier);

  /// The macros that were guessed for the linted file hold for the others too.
  std::vector<std::string> GuessedMacros;
  /// If set, every file is read for this architecture.
  std::string Arch;
  Answers Given;
  FileHashes Inputs;
  std::vector<LinkedUnit> Linked;
  /// A file could not be lowered, which may go differently next time.
  bool AnyFailure = false;
  /// The other files among those, and why.
  std::map<std::string, std::string> Failures;

private:
  enum Question : char {
    IsProgram = 'p',
    OwnMentions = 'o',
    AllMentions = 'a',
    Macros = 'm',
    UnitOf = 'u',
    JobOf = 'j',
  };

  void note(Question Kind, llvm::StringRef About, llvm::StringRef Answer);
  const std::string &folder() { return Words.scopeOf(Unit.File).Folder; }
  std::optional<Job> jobFor(llvm::StringRef File);
  LoweredUnit lowerWith(Job Variant, llvm::ArrayRef<std::string> Macros);
  const SourceFile *open(llvm::StringRef Path);

  const Job &Unit;
  Project &Sources;
  WordIndex &Words;
  Modules &Lowered;
  const Overrides &Unsaved;
  std::vector<std::unique_ptr<ir::Module>> Decoded;
  size_t LinkedBytes = 0;
  llvm::StringMap<std::pair<std::string, SourceFile>> Texts;
};

} // namespace launchlint
