// Which files of a project name an identifier. That only tells the linker which
// files are worth lowering.
#pragma once

#include "link/ModuleSource.h"
#include "project/SourceTree.h"

namespace launchlint {

class WordIndex {
public:
  /// Where the callers of a file's functions can be.
  struct Scope {
    std::string Folder;
    bool IsProgram = false;
  };

  WordIndex(SourceTree &Tree, const Overrides &Unsaved)
      : Tree(Tree), Unsaved(Unsaved) {}

  /// A file is part of a program if it has a `main`, or if the nearest folder
  /// that has any has just one that could use it, and serves no code outside.
  /// Anything else is part of a library.
  const Scope &scopeOf(llvm::StringRef File);
  /// Reads the files now, so that forked workers need not.
  void prepare(llvm::StringRef Folder) { std::ignore = sourcesIn(Folder); }

  /// Another file that \p File could call may launch a kernel.
  bool sharesScopeWithLaunches(llvm::StringRef File);

  /// Sorted by path.
  std::vector<Mention> mentionsOf(llvm::StringRef Word, llvm::StringRef Folder);
  /// The macros in headers whose definitions hold \p Word.
  std::vector<std::string> macrosUsing(llvm::StringRef Word,
                                       llvm::StringRef Folder);
  /// A source that includes \p Header, or else the header itself.
  std::string unitFor(llvm::StringRef Header, llvm::StringRef Folder);

private:
  struct Indexed {
    std::string File;
    bool IsHeader = false;
    /// Sorted hashes.
    std::vector<uint64_t> Declared, Used, TopLevel;
    std::vector<std::pair<uint64_t, std::string>> MacroWords;
  };

  const Indexed &indexed(const std::string &File);
  llvm::ArrayRef<const Indexed *> sourcesIn(llvm::StringRef Folder);
  std::vector<std::string> mainsIn(llvm::StringRef Folder);
  /// Code outside the folder includes one of its headers.
  bool servesOthers(llvm::StringRef Folder, llvm::StringRef Root);
  bool shareHeader(llvm::StringRef Main, llvm::StringRef File);

  SourceTree &Tree;
  const Overrides &Unsaved;
  llvm::StringMap<Indexed> Files;
  llvm::StringMap<std::vector<const Indexed *>> Folders;
  llvm::StringMap<Scope> Scopes;
  llvm::StringMap<bool> Serving;
};

} // namespace launchlint
