// The log of what the host does around its launches.
#pragma once

#include "ir/Module.h"
#include "model/Launch.h"
#include "model/Traversal.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {

struct Machine;

class HostRecorder {
public:
  explicit HostRecorder(Machine &M) : M(M) {}

  /// Does nothing in a kernel.
  void add(HostEvent Event, const Span &Where);

  /// A library sees to it that \p Fact holds wherever \p Premise does.
  void ensure(Expr Fact, Expr Premise) { Ensured.insert({Fact, Premise}); }
  /// Those facts whose premises hold on the present path.
  Expr ensured() const;

  /// From now on, each access of the host to it is logged.
  void shareWithDevice(const Buffer *Object);
  bool isSharedWithDevice(const Buffer *Object) const {
    return Shared.contains(Object);
  }
  /// How often code that is not followed has run.
  unsigned unseenRuns() const { return UnseenRuns; }

  /// Notes it if \p Value is a count that was cut to fit \p Element of a
  /// member's table, whose entries are not followed.
  void noteTableEntry(const ir::Node &Element, Expr Value);
  /// By the class that has the table.
  llvm::DenseMap<const ir::Class *, NarrowedSize> Narrowed;

  /// The innermost loop that is being recorded.
  std::optional<Loop> InLoop;

private:
  Machine &M;
  llvm::DenseSet<const Buffer *> Shared;
  llvm::SmallSetVector<std::pair<Expr, Expr>, 4> Ensured;
  unsigned UnseenRuns = 0;
};

} // namespace launchlint
