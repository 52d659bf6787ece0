// One line on a terminal: how many tasks are done, and how long the rest take.
#pragma once

#include "llvm/Support/raw_ostream.h"

#include <chrono>

namespace launchlint {

class Progress {
public:
  /// Shows nothing if \p Terminal is null.
  Progress(llvm::raw_ostream *Terminal, llvm::StringRef Activity, size_t Count)
      : Terminal(Terminal), Activity(Activity), Count(Count) {
    show();
  }

  /// Makes room for other output, until the next task is done.
  void erase() const;
  void advance() {
    ++Finished;
    show();
  }

private:
  void show() const;

  llvm::raw_ostream *Terminal;
  llvm::StringRef Activity;
  size_t Count, Finished = 0;
  std::chrono::steady_clock::time_point Start =
      std::chrono::steady_clock::now();
};

} // namespace launchlint
