// Finds the row of a library table whose `Names` glob matches a name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <vector>

namespace launchlint {

template <typename Entry> class GlobTable {
public:
  /// \p Separator parts several globs in one row. C++ names may hold blanks.
  GlobTable(std::initializer_list<llvm::ArrayRef<Entry>> Tables,
            char Separator = '\0') {
    constexpr size_t MaxAlternatives = 1024;
    for (const llvm::ArrayRef<Entry> Each : Tables)
      for (const Entry &Row : Each)
        for (const llvm::StringRef Glob : llvm::split(Row.Names, Separator))
          Rows.emplace_back(
              llvm::cantFail(llvm::GlobPattern::create(Glob, MaxAlternatives)),
              &Row);
  }

  /// The first row that matches, if any.
  const Entry *find(llvm::StringRef Name) const {
    const auto Found = llvm::find_if(
        Rows, [&](const auto &Row) { return Row.first.match(Name); });
    return Found == Rows.end() ? nullptr : Found->second;
  }

private:
  std::vector<std::pair<llvm::GlobPattern, const Entry *>> Rows;
};

} // namespace launchlint
