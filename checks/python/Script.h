// A Python file or a notebook, parsed.
#pragma once

#include "python/Syntax.h"

namespace launchlint::python {

bool isScript(llvm::StringRef Path);
bool isNotebook(llvm::StringRef Path);

struct Cell {
  unsigned Number = 0; ///< From 1, among cells of all types.
  MappedText Source;
};

/// Its code cells; none if the file is no notebook.
std::optional<std::vector<Cell>> readCells(const SourceFile &Notebook);

/// A cell under `%%cuda`, or one that `%%writefile` saves.
struct SavedCell {
  std::string Name; ///< Empty under `%%cuda`.
  MappedText Source;
  /// Of the `!nvcc` line that builds it.
  std::vector<std::string> Options;
};

class Script {
public:
  explicit Script(const SourceFile &File);
  Script(const Script &) = delete;

  const SourceFile &File;
  /// Why it cannot be read; empty if it can.
  std::string Failure;
  std::vector<Cell> Cells;
  std::vector<SavedCell> Saved;

  Node root() const { return Parsed->root(); }
  bool hasErrors() const { return Parsed->hasErrors(); }
  /// One that launches kernels from Python.
  bool mentionsLibrary() const {
    return Code.text().contains("cupy") || Code.text().contains("pycuda");
  }
  /// The file, or a notebook's Python cells one after another.
  const MappedText &code() const { return Code; }

private:
  void addCell(const MappedText &Source);
  void addOptions(llvm::StringRef Command);

  MappedText Code;
  std::optional<Tree> Parsed;
};

} // namespace launchlint::python
