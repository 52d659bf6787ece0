#include "contract/Situation.h"
#include "model/Linear.h"

#include "llvm/ADT/bit.h"

namespace launchlint {
namespace {

constexpr Kinds HostKinds = kind::Input | kind::Hardware | kind::HostCounter |
                            kind::Address | kind::Opaque | kind::Status;
/// For a buffer whose size neither the host code nor the kernel reveals.
constexpr int64_t UnknownBytes = 16 << 20;
/// A bound beyond these usually means that a wrap-around could not be excluded.
constexpr Range PlausibleOffsets{-(1 << 20), (1 << 30) + (1 << 20)};

int64_t bitsOfReal(double Value, unsigned Bytes) {
  return Bytes == sizeof(double)
             ? llvm::bit_cast<int64_t>(Value)
             : llvm::bit_cast<int32_t>(static_cast<float>(Value));
}

void describeElements(Region &R, const Access &Use) {
  const bool IsScalar = Use.Type != Element::Aggregate;
  // Vector types are mostly made of floats, and small floats are harmless.
  R.Real = IsScalar ? Use.Type == Element::Real && Use.Bytes >= sizeof(float)
                    : Use.Bytes % sizeof(float) == 0;
  if (IsScalar && Use.Bytes <= sizeof(int64_t))
    R.ElementBytes = Use.Bytes;
  else
    R.ElementBytes = R.Real ? sizeof(float) : 1;
}

} // namespace

Situation::Situation(const Contract &A, const Assignment &Chosen,
                     const Resized &Sizes)
    : A(A) {
  const Launch &L = launch();
  ExprList Shape(L.Grid.begin(), L.Grid.end());
  llvm::append_range(Shape, L.Block);
  KnowsShape =
      llvm::all_of(Shape, [&](Expr E) { return Chosen[E].has_value(); });

  ExprList Decided = Shape;
  Decided.append({L.SharedBytes, L.Condition});
  for (const Argument &Arg : L.Arguments)
    for (const Field &Part : Arg.Fields)
      Decided.push_back(Part.Value);
  if (L.Cluster)
    llvm::append_range(Decided, *L.Cluster);
  for (const BufferState &State : L.Buffers)
    Decided.push_back(State.Target->Bytes);
  for (Expr Sym : symbolsOf(Decided, HostKinds))
    Values.set(Sym, Chosen.lookup(Sym).value_or(
                        Sym.range().clamp(Sym.symbol().Typical.value_or(1))));

  for (auto [Size, Value] : Sizes)
    Rewrite.replace(Size, Value);
  if (!Sizes.empty())
    renewCounters(Sizes);

  for (const Argument &Arg : L.Arguments)
    for (const Field &Part : Arg.Fields)
      if (std::optional<PointerTarget> To = targetOf(Part);
          To && To->Target && !Buffers.insert(To->Target))
        Divided.push_back(To->Target);
}

/// A loop's counter carries the old sizes in its domain and its constraint.
void Situation::renewCounters(const Resized &Sizes) {
  Substitution Plain;
  for (auto [Size, Value] : Sizes)
    Plain.replace(Size, Value);
  llvm::SmallVector<std::pair<Expr, Expr>> Copies;
  for (const Loop &Each : launch().Body->Loops) {
    Symbol Renewed = Each.Counter.symbol();
    if (Each.Trips.valid())
      Renewed.Domain.Hi =
          std::clamp<Int>(Plain(Each.Trips).range().Hi - 1, 0,
                          std::max<Int>(Renewed.Domain.Hi, INT32_MAX));
    Copies.emplace_back(Each.Counter,
                        makeSymbol(Renewed, Each.Counter.node()->Contains));
    Rewrite.replace(Each.Counter, Copies.back().second);
  }
  for (auto [Counter, Copy] : Copies)
    constrain(Copy, Rewrite(Counter.symbol().Constraint));
}

std::optional<int64_t> Situation::valueOf(Expr E) {
  std::optional<Int> Value = Values[Rewrite(E)];
  return Value ? std::optional(static_cast<int64_t>(*Value)) : std::nullopt;
}

std::optional<PointerTarget> Situation::targetOf(const Field &Pointer) {
  if (Pointer.Type == Element::Pointer && Pointer.Value.valid() &&
      valueOf(Pointer.Value) != 0)
    for (const PointerTarget &To : targetsOf(Pointer.Value))
      if (valueOf(To.When) != 0)
        return To;
  return std::nullopt;
}

std::optional<int64_t> Situation::regionOf(const Buffer *Target) const {
  const auto *Found = llvm::find(Buffers, Target);
  return Found == Buffers.end() ? std::nullopt
                                : std::optional(Found - Buffers.begin());
}

std::optional<Range> Situation::offsetsOf(const Access &Use) {
  const Expr Offset = Rewrite(Use.Offset);
  const Expr Made = Rewrite(A.started() && Use.Guard);
  Range Bound = boundWhere(Offset, Made, Values);
  if (Bound.empty() || PlausibleOffsets.contains(Bound))
    return Bound;
  if (!llvm::all_of(symbolsOf(Offset, kind::Opaque),
                    [&](Expr Sym) { return Values.lookup(Sym).has_value(); }))
    return std::nullopt;
  std::optional<Assignment> Last = findGreatest(Offset, Made, Values, Work);
  if (!Last || Work.spent())
    return std::nullopt;
  return Range{Bound.Lo < PlausibleOffsets.Lo ? 0 : Bound.Lo,
               std::min(Bound.Hi, Last->rangeOf(Offset).Hi)};
}

Range Situation::reach(const Buffer &Target) {
  Range Reached{0, 0};
  for (const Access &Use : launch().Body->Accesses) {
    if (Use.Target != &Target)
      continue;
    std::optional<Range> Offsets = offsetsOf(Use);
    if (!Offsets || !Int64.range().contains(*Offsets))
      Unbounded.insert(&Target);
    else if (!Offsets->empty())
      Reached = Reached.join({Offsets->Lo, Offsets->Hi + Use.Bytes});
  }
  return Reached;
}

Int Situation::work() {
  const Int Threads =
      Values.at(Rewrite(volume(launch().Grid) * volume(launch().Block)));
  Int Busiest = Threads;
  for (const Access &Use : launch().Body->Accesses) {
    const Expr Made = Rewrite(A.started() && Use.Guard);
    Int Times = Threads;
    for (Expr Counter : symbolsOf({Rewrite(Use.Offset), Made}, kind::Counter))
      if (Range Trips = boundWhere(Counter, Made, Values);
          Range{0, 1 << 20}.contains(Trips) && !Trips.empty())
        Times = std::min<Int>(Times * (Trips.Hi + 1), INT64_MAX);
    Busiest = std::max(Busiest, Times);
  }
  return Busiest;
}

Region Situation::regionFor(const Buffer &Target) {
  const Kernel &Body = *launch().Body;
  const Range Reached = reach(Target);
  Region R{.Name = asUtf8(Target.Name),
           .Bytes = static_cast<int64_t>(Reached.Hi),
           .Lead = static_cast<int64_t>(-Reached.Lo)};

  ExprList Offsets;
  for (const Access &Use : Body.Accesses)
    Offsets.push_back(Use.Offset);
  for (const Loop &Each : Body.Loops)
    Offsets.push_back(Each.Repeats);
  const ExprSet Indices = symbolsOf(Offsets, kind::Opaque);
  unsigned Narrowest = UINT_MAX;
  for (const Access &Use : Body.Accesses) {
    if (Use.Target != &Target || Use.Bytes == 0)
      continue;
    R.Read |= Use.reads();
    R.Written |= Use.writes();
    R.HoldsIndices |= Use.reads() && Indices.contains(Use.Value);
    if (Use.Bytes < Narrowest)
      describeElements(R, Use);
    Narrowest = std::min(Narrowest, Use.Bytes);
  }

  const bool Escapes = Body.escapes(&Target) || !launch().Gap.empty();
  R.Read |= Escapes;
  R.Written |= Escapes;
  if (Escapes || Unbounded.contains(&Target))
    R.Bytes = std::max(R.Bytes, valueOf(Target.Bytes).value_or(UnknownBytes));
  return R;
}

Provenance Situation::provenanceOf(Expr Value) const {
  if (!Value.valid() || !operandsIn(Value, kind::Opaque).empty())
    return Provenance::MadeUp;
  return Value.has(kind::Input | kind::Hardware | kind::Opaque)
             ? Provenance::Chosen
             : Provenance::Stated;
}

Scalar Situation::scalarFor(const Field &Part, int64_t Parameter, Replay &Run) {
  Scalar S{asUtf8(Part.Name), Parameter, Part.Offset, Part.Bytes};
  S.From = provenanceOf(Part.Value);
  if (Part.Type == Element::Real) {
    double Value = 1;
    if (Part.Value.valid() && Part.Value.op() == Op::Ratio) {
      std::optional<int64_t> Above = valueOf(Part.Value.operand(0));
      std::optional<int64_t> Below = valueOf(Part.Value.operand(1));
      if (Above && Below && *Below != 0)
        Value = static_cast<double>(*Above) / static_cast<double>(*Below);
    }
    S.Bits = bitsOfReal(Value, Part.Bytes);
  } else if (Part.Type != Element::Pointer) {
    S.Bits = valueOf(Part.Value).value_or(1);
  } else if (std::optional<PointerTarget> To = targetOf(Part);
             To && To->Target) {
    S.Region = regionOf(To->Target);
    S.Bits = valueOf(To->Offset).value_or(0);
    // A made-up offset may put one part of a buffer over another.
    const bool MayOverlap = provenanceOf(To->Offset) == Provenance::MadeUp &&
                            llvm::is_contained(Divided, To->Target);
    S.From = MayOverlap                            ? Provenance::MadeUp
             : To->Target->Where == Space::Unknown ? Provenance::Chosen
                                                   : Provenance::Stated;
  } else if (To) {
    S.From = Provenance::Chosen;
    S.Region = Run.Regions.size();
    Run.Regions.push_back({.Name = S.Name, .Bytes = UnknownBytes});
  }
  return S;
}

Replay Situation::replay() {
  Replay Run = describe();
  for (auto [Own, Target] : llvm::zip(Run.Regions, Buffers))
    Own = regionFor(*Target);
  return Run;
}

Replay Situation::describe() {
  const Launch &L = launch();
  Replay Run{.Kernel = L.Body->MangledName,
             .Cooperative = L.Cooperative && L.Body->GridBarrier.valid()};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Run.Config.Grid[Axis] = valueOf(L.Grid[Axis]).value_or(1);
    Run.Config.Block[Axis] = valueOf(L.Block[Axis]).value_or(1);
  }
  if (const std::optional<Dim3> &Sides = L.Cluster)
    Run.Cluster = {valueOf((*Sides)[0]).value_or(1),
                   valueOf((*Sides)[1]).value_or(1),
                   valueOf((*Sides)[2]).value_or(1)};
  Run.AllowsLargeClusters = L.AllowsLargeClusters;
  Run.Config.SharedBytes = valueOf(L.SharedBytes).value_or(0);
  Run.SharedOptIn = L.SharedOptIn.has(kind::Opaque)
                        ? Run.Config.SharedBytes
                        : valueOf(L.SharedOptIn).value_or(0);
  // A size that is handed in by itself is as good as made up.
  Run.SharedBytesFrom = A.configuration().contains(L.SharedBytes.bare())
                            ? Provenance::MadeUp
                            : provenanceOf(L.SharedBytes);
  for (const Buffer *Target : Buffers)
    Run.Regions.push_back(
        {.Name = asUtf8(Target->Name),
         .Bytes =
             Target->Bytes.valid() ? valueOf(Target->Bytes).value_or(0) : 0,
         .IsStated = provenanceOf(Target->Bytes) != Provenance::MadeUp});
  for (auto [Parameter, Arg] : llvm::enumerate(L.Arguments)) {
    Run.ParameterBytes.push_back(Arg.Bytes);
    for (const Field &Part : Arg.Fields)
      Run.Scalars.push_back(
          scalarFor(Part, static_cast<int64_t>(Parameter), Run));
  }
  return Run;
}

} // namespace launchlint
