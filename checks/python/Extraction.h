// The CUDA in a Python file or a notebook, as programs that Clang can read.
#pragma once

#include "model/Verdict.h"
#include "python/Script.h"

#include <map>

namespace launchlint::python {

/// The project's files. Each is read and parsed once.
class Sources {
public:
  using Reader = std::function<std::optional<std::string>(llvm::StringRef)>;

  explicit Sources(Reader Read) : Read(std::move(Read)) {}

  /// Null if there is no such file. \p Path is absolute.
  const SourceFile *open(llvm::StringRef Path);
  const Script *script(llvm::StringRef Path);

private:
  struct Entry {
    std::optional<std::string> Text;
    SourceFile File;
    std::unique_ptr<Script> Parsed;
  };

  Reader Read;
  std::map<std::string, Entry, std::less<>> Files;
};

/// One compilation: the CUDA source, then C++ for the launches that Python
/// makes.
struct Program {
  MappedText Code;
  std::vector<std::string> Options;
  Origin CompiledAt;
  /// Its launches are in Python, not in the source.
  bool IsLaunchedByPython = false;
  /// Where the C++ that stands for Python begins.
  size_t HostCodeAt = llvm::StringRef::npos;
  /// A name under which other cells include it; it is not compiled alone.
  std::string HeaderName = {};
  std::vector<Caveat> Caveats = {};
};

/// A launch or a source that is not followed.
struct Gap {
  Origin Where;
  std::string Reason, Kernel;
};

struct Extraction {
  std::vector<Program> Programs;
  std::vector<Gap> Gaps;
  /// The calls that were followed here, though they may be gaps elsewhere.
  std::vector<Origin> Followed;
};

/// Going by its words alone. Most of a project's scripts fail this.
bool mayHoldCuda(llvm::StringRef Text);
Extraction extract(const Script &Code, Sources &Files);

} // namespace launchlint::python
