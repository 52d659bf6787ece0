// How the working tree differs from a git revision.
#pragma once

#include "model/Finding.h"
#include "support/Files.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

namespace launchlint {

struct ChangedFile {
  /// Lines as they are now, with both ends included. Removed text lies between
  /// two lines, so its range is empty: `First` is `Last + 1`.
  struct Lines {
    int64_t First = 0, Last = 0;
  };

  std::vector<Lines> Hunks;
  std::string OldPath; ///< Empty for a new file.
  std::string OldText;

  bool touches(const Location &Where) const;
};

/// Reads the hunk headers of a unified diff without context.
std::vector<ChangedFile::Lines> parseHunks(llvm::StringRef Diff);

class Changes {
public:
  /// Compares with the commit at which the branch in \p Root left \p Revision.
  static llvm::Expected<Changes> since(llvm::StringRef Revision,
                                       llvm::StringRef Root);

  /// A file whose old text git lacks, such as a generated header, counts as
  /// new.
  bool contains(llvm::StringRef File) const;
  /// The change to a file that this contains.
  llvm::Expected<ChangedFile> read(llvm::StringRef File) const;

private:
  std::string Root, Base;
  /// From a canonical path to its name in `Base`, which a new file lacks.
  llvm::StringMap<std::string> OldNames;
  llvm::StringSet<> Versioned;
};

} // namespace launchlint
