// Plans a copy of the kernel in which the flagged code logs what it does.

#include "runtime_probe/plan/Planner.h"

#include "llvm/Support/FormatVariadic.h"

namespace launchlint {
namespace {

/// The roles of instrumented places, as trace.cuh numbers them.
constexpr int Flagged = 1, Other = 2;

void surround(Tracing &Traced, const Span &Where, const std::string &Before,
              const std::string &After) {
  Traced.Instruments.push_back({Where.File->Path, Where.Begin, Before});
  Traced.Instruments.push_back({Where.File->Path, Where.End, After});
}

void instrument(Tracing &Traced, const Access &Use, int Roles) {
  if (Use.NamesPointer)
    surround(Traced, Use.Where,
             llvm::formatv("__launchlint_touch({0}, {1}, (", Roles, Use.Bytes),
             "))");
  else
    surround(Traced, Use.Where,
             llvm::formatv("(*__launchlint_touch({0}, {1}, "
                           "__builtin_addressof(",
                           Roles, Use.Bytes),
             ")))");
}

/// Just after the statement that declares the array.
std::optional<unsigned> endOfDeclaration(const Span &Origin) {
  const size_t End = Origin.File->Text.find(';', Origin.End);
  return Origin.Exact && End != llvm::StringRef::npos
             ? std::optional<unsigned>(End + 1)
             : std::nullopt;
}

int64_t rankOf(const Dim3 &Index, const Shape &Sides,
               const Assignment &Values) {
  return static_cast<int64_t>(
      Values.at(Index[0]) +
      Sides[0] * (Values.at(Index[1]) + Sides[1] * Values.at(Index[2])));
}

} // namespace

Experiment Planner::traceOnly() {
  return noExperiment("the flagged code cannot be instrumented");
}

Sought Planner::sought() const {
  if (Why.Exchange)
    return Found.Witness.get("sourceThread") ? Sought::AbsentLane
                                             : Sought::OutsideMask;
  if (Why.Waits)
    return Sought::AbsentThread;
  if (Why.Theirs)
    return Sought::Race;
  if (Found.Check == "cuda-uninitialized-memory")
    return Sought::Unwritten;
  if (Found.Check == "cuda-missing-bounds-check" ||
      Found.Check == "cuda-shared-memory-size")
    return Sought::Stray;
  const bool Overlaps =
      Found.Check == "cuda-swapped-stride" ||
      (Found.Check == "cuda-dimension-mismatch" && !Found.Witness.get("index"));
  return Overlaps && Why.Use->writes() ? Sought::Repeat : Sought::Visit;
}

bool Planner::watchElement(Tracing &Traced) {
  const Buffer &Array = *Why.Use->Target;
  Assignment Thread = Why.Values.fork();
  startOpenLoops(Thread, Why.Use->Offset);
  const std::optional<Int> Offset =
      Why.Offset ? std::optional<Int>(Why.Offset) : Thread[Why.Use->Offset];
  const std::optional<unsigned> Declared =
      !Array.isGlobal() && Array.Origin.valid() ? endOfDeclaration(Array.Origin)
                                                : std::nullopt;
  if (!Offset ||
      (!target() && !Declared && Array.Where != Space::DynamicShared))
    return false;
  Watchpoint &Watched = Traced.Run.Watched;
  Watched.Offset = static_cast<int64_t>(*Offset);
  Watched.From = target()   ? Watchpoint::Target
                 : Declared ? Watchpoint::Declared
                            : Watchpoint::DynamicShared;
  if (Declared)
    Traced.Instruments.push_back(
        {Array.Origin.File->Path, *Declared,
         llvm::formatv(" __launchlint_declare(&{0}, sizeof {0});",
                       Array.Name)});
  Traced.Array = asUtf8(Array.Name);
  Traced.ElementBytes = Why.Use->Bytes;
  Traced.ArrayBytes = Now.valueOf(extent()).value_or(0);
  if (Traced.For == Sought::Stray && !target()) {
    const Range Reached = Now.reach(Array);
    Watched.FirstStray = std::min<Int>(Reached.Lo, *Offset);
    Watched.EndOfStrays = std::max<Int>(Reached.Hi, *Offset + Why.Use->Bytes);
  }
  const bool SpansBlocks = Traced.For == Sought::Race
                               ? rankOf(Why.TheirBlock, AsWritten.Config.Grid,
                                        Why.Values) != Watched.Block
                               : Traced.For != Sought::Stray && target();
  if (SpansBlocks)
    Watched.Block = -1;
  return true;
}

std::optional<Tracing> Planner::tracing() {
  const Span Place = Why.Exchange ? Why.Exchange->Where
                     : Why.Waits  ? Why.Waits->Where
                     : Why.Use    ? Why.Use->Where
                                  : Span();
  if (!Place.valid())
    return std::nullopt;
  Tracing Traced{.For = sought(), .Run = AsWritten};
  Watchpoint &Watched = Traced.Run.Watched;
  Watched.Block = rankOf(L.BlockIdx, AsWritten.Config.Grid, Why.Values);
  Watched.Thread = rankOf(L.ThreadIdx, AsWritten.Config.Block, Why.Values);
  Watched.OtherThread =
      Why.Waits
          ? rankOf(Why.Absent, AsWritten.Config.Block, Why.Values)
          : Found.Witness.getInteger("sourceThread").value_or(Watched.Thread);
  if (Why.Exchange && Why.Exchange->MaskSpelling.Exact) {
    surround(Traced, Why.Exchange->MaskSpelling, "__launchlint_mask(", ")");
    return Traced;
  }
  if (Why.Exchange || Why.Waits) {
    surround(Traced, Place, "(__launchlint_arrive(), ", ")");
    return Traced;
  }
  if (Traced.For != Sought::Visit && !watchElement(Traced))
    Traced.For = Sought::Visit;

  llvm::SmallVector<const Access *> Others;
  if (Traced.For == Sought::Race)
    Others = {Why.Theirs};
  else if (Traced.For == Sought::Repeat)
    Others = {Why.Use};
  else if (Traced.For == Sought::Unwritten)
    for (const Access &Write : L.Body->Accesses)
      if (Write.Target == Why.Use->Target && Write.writes() &&
          Write.Where.valid() && Write.Where != Why.Use->Where)
        Others.push_back(&Write);
  llvm::SmallVector<Span> Done{Why.Use->Where};
  int Roles = Flagged;
  for (const Access *Each : Others)
    if (Each->Where == Why.Use->Where) {
      Roles |= Other;
    } else if (!llvm::is_contained(Done, Each->Where)) {
      Done.push_back(Each->Where);
      instrument(Traced, *Each, Other);
    }
  instrument(Traced, *Why.Use, Roles);
  return Traced;
}

} // namespace launchlint
