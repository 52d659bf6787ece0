#include "rules/Rules.h"

#include "judge/Layout.h"

namespace launchlint {

namespace {

/// A dense two-dimensional use of a buffer.
struct Matrix {
  const Access *Use = nullptr;
  Int Columns = 0, Rows = 0;
};

std::optional<Matrix> asMatrix(const Access &Use, const Layout &Shape,
                               const Assignment &Values) {
  if (!Shape.Complete || Shape.Coordinates.size() != 2)
    return std::nullopt;
  const Coordinate &Inner = Shape.Coordinates[0], &Outer = Shape.Coordinates[1];
  if (!Values.holds(equal(Outer.Stride, Inner.Stride * Inner.Extents.front())))
    return std::nullopt;
  return Matrix{&Use, Values.at(Inner.Extents.front()),
                Values.at(Outer.Extents.front())};
}

/// How the code that last wrote \p Data, before event \p End, laid it out.
std::optional<Matrix> lastWriter(const RuleContext &C, const Buffer *Data,
                                 size_t End, const Assignment &Values) {
  for (const HostEvent &Event :
       llvm::reverse(llvm::ArrayRef(C.P.Events).take_front(End))) {
    if (Values[Event.Condition] == Int(0) && Event.Does != HostEvent::Accesses)
      continue;
    if (Event.Does == HostEvent::Launches) {
      const Launch &Earlier = C.P.Launches[Event.Index];
      if (llvm::none_of(Earlier.Buffers,
                        [&](const BufferState &B) { return B.Target == Data; }))
        continue;
      if (!Earlier.Body || Earlier.Body->escapes(Data))
        return std::nullopt;
      for (const Access &Use : Earlier.Body->Accesses)
        if (Use.Target == Data && Use.writes())
          return asMatrix(Use, layoutOf(Use, Contract(Earlier), Values),
                          Values);
    } else if (Event.Target != Data || !Data) {
      continue;
    } else if (Event.Does == HostEvent::Copies) {
      Data = Event.Source;
    } else if (Event.Does == HostEvent::Overwrites) {
      return std::nullopt;
    } else if (Event.Does == HostEvent::Accesses &&
               C.P.HostAccesses[Event.Index].writes() &&
               C.P.HostAccesses[Event.Index].Offset.has(kind::HostCounter)) {
      const Access &Use = C.P.HostAccesses[Event.Index];
      return asMatrix(Use, hostLayoutOf(Use, Values), Values);
    }
  }
  return std::nullopt;
}

bool reportIfTransposed(RuleContext &C, const Matrix &Written,
                        const Matrix &Read, const Access &Own) {
  if (Read.Columns == Read.Rows || Read.Columns != Written.Rows ||
      Read.Rows != Written.Columns)
    return false;
  std::optional<Assignment> Found =
      C.A.findThreadIn(C.A.scenarios().front(), Own.Guard);
  if (!Found)
    return false;
  const bool Reads = Read.Use == &Own;
  const Matrix &Here = Reads ? Read : Written, &There = Reads ? Written : Read;
  C.report(Own.Where,
           formatv("'{0}' takes rows of {1} elements, but the data is {2} in "
                   "rows of {3}",
                   accessText(Own), Here.Columns, Reads ? "written" : "read",
                   There.Columns),
           Judge::suspect(std::move(*Found)), Own.Guard)
      .upsets({Effects::Stride, {&Own}})
      .about(Own, Here.Columns * Here.Rows * Own.Bytes)
      .note(There.Use->Where,
            formatv("here it is {0} rows of {1}; every index is in bounds, so "
                    "only the values are wrong",
                    There.Rows, There.Columns))
      .advise(Own.Where, "index the buffer the same way in both places")
      .causedAt(C.L.Body->Where);
  return true;
}

} // namespace

void checkSilentTranspose(RuleContext &C, const Buffers &Misplaced) {
  const Assignment Values = C.A.scenarios().front().fork(kind::HostCounter);
  llvm::ArrayRef<HostEvent> Events = C.P.Events;
  const size_t Own = C.L.Event;
  for (const Access *Use : C.accesses()) {
    if (!Use->Target->isGlobal() || Misplaced.contains(Use->Target))
      continue;
    std::optional<Matrix> Here =
        asMatrix(*Use, layoutOf(*Use, C.A, Values), Values);
    if (!Here)
      continue;
    // What the kernel has overwritten first is in no earlier layout.
    const auto First =
        llvm::find_if(C.L.Body->Accesses, [&](const Access &Other) {
          return Other.Target == Use->Target &&
                 (Other.Offset == Use->Offset || Other.Does == Access::Write);
        });
    const bool Reads = First->reads();
    if (std::optional<Matrix> Written =
            Reads ? lastWriter(C, Use->Target, Own, Values) : std::nullopt;
        Written && reportIfTransposed(C, *Written, *Here, *Use))
      continue;
    // The host reading the result back.
    for (size_t Later = Own + 1; Use->writes() && Later < Events.size();
         ++Later) {
      if (Events[Later].Does != HostEvent::Accesses)
        continue;
      const Access &Host = C.P.HostAccesses[Events[Later].Index];
      std::optional<Matrix> Read =
          Host.reads() ? asMatrix(Host, hostLayoutOf(Host, Values), Values)
                       : std::nullopt;
      if (!Read || Read->Columns != Here->Rows || Read->Columns == Read->Rows)
        continue;
      std::optional<Matrix> Written = lastWriter(C, Host.Target, Later, Values);
      if (Written && Written->Use == Use &&
          reportIfTransposed(C, *Written, *Read, *Use))
        break;
    }
  }
}

} // namespace launchlint
