#include "contract/KnownData.h"

#include "contract/Contents.h"

namespace launchlint {

std::optional<KnownData> KnownData::of(const Program &P, const Launch &L,
                                       const Buffer &Target,
                                       const Assignment &Values) {
  const HostEvent *Last = lastWriter(P, L, Target);
  if (!Last)
    return std::nullopt;
  KnownData Data(Values);
  if (Last->Does == HostEvent::Launches) {
    const Launch &Earlier = P.Launches[Last->Index];
    if (!Earlier.Body || !Earlier.Gap.empty() ||
        !Earlier.Body->LostAccesses.empty() || !Earlier.Body->Escapes.empty())
      return std::nullopt;
    const auto Writes =
        llvm::make_filter_range(Earlier.Body->Accesses, [&](const Access &Use) {
          return Use.writes() && Use.Target == &Target;
        });
    if (!llvm::hasSingleElement(Writes))
      return std::nullopt;
    const Access &Use = *Writes.begin();
    if (Use.Does != Access::Write || Use.Type != Element::Integer ||
        !Use.Value.valid() ||
        !Data.add({Use.Offset,
                   Use.Guard && Earlier.started(Use.Offset.node()->Contains),
                   Use.Value, Use.Bytes}))
      return std::nullopt;
    return Data;
  }
  if (Last->Target != &Target || !Last->Moves)
    return std::nullopt;
  const Transfer &Moved = *Last->Moves;
  const std::optional<Int> To = Values[Moved.TargetOffset],
                           Bytes = Values[Moved.Bytes],
                           From = Values[Moved.SourceOffset];
  if (!To || !Bytes || !From)
    return std::nullopt;
  Data.Covered = {*To, *To + *Bytes - 1};
  Data.Shift = *From - *To;
  if (Moved.FillByte.valid())
    Data.FillByte = Values[Moved.FillByte];
  for (const Filled &Each : Moved.Holds)
    if (!Data.add(Each))
      break;
  return Data.FillByte || !Data.Stores.empty() ? std::optional(std::move(Data))
                                               : std::nullopt;
}

bool KnownData::add(const Filled &Made) {
  const Linear Form =
      linearize(Made.Offset, [&](Expr Part) { return !Values[Part]; }, Values);
  Store New{Made, Values.at(Form.Constant)};
  for (const Term &Each : Form.Terms) {
    const Expr Counter = Each.Atom.bare();
    if (Counter.op() != Op::Symbol || Counter.has(kind::Opaque) ||
        Counter.symbol().Kind == kind::Input ||
        Values.at(Each.Coefficient) <= 0)
      return false;
    New.Steps.emplace_back(Values.at(Each.Coefficient), Counter);
  }
  llvm::sort(New.Steps, [](const auto &A, const auto &B) {
    return std::pair(A.first, A.second.node()->Id) >
           std::pair(B.first, B.second.node()->Id);
  });
  Stores.push_back(std::move(New));
  return true;
}

std::optional<int64_t> KnownData::compute(int64_t Offset, int64_t Bytes) const {
  if (!Covered.contains(Range{Offset, Offset + Bytes - 1}))
    return std::nullopt;
  if (FillByte)
    return static_cast<uint8_t>(*FillByte) * (UINT64_MAX / UINT8_MAX);
  for (const Store &Each : Stores) {
    Int Rest = Offset + Shift - Each.First;
    if (Each.Steps.empty() && (Rest <= -Bytes || Rest >= Each.Made.Bytes))
      continue;
    if (Rest < 0 || Bytes != Each.Made.Bytes)
      return std::nullopt;
    Assignment At = Values.fork();
    Expr Made = Each.Made.Guard;
    for (const auto [Stride, Counter] : Each.Steps) {
      if (!Counter.range().contains(Rest / Stride))
        return std::nullopt;
      At.set(Counter, Rest / Stride);
      Rest %= Stride;
      if (const Expr Limit = Counter.symbol().Constraint; Limit.valid())
        Made = Made && Limit;
    }
    const std::optional<Int> Value = At[Each.Made.Value];
    return Value && At.holds(Made) && At[Each.Made.Offset] == Offset + Shift
               ? std::optional(static_cast<int64_t>(*Value))
               : std::nullopt;
  }
  return std::nullopt;
}

std::optional<int64_t> KnownData::operator()(int64_t Offset, int64_t Bytes) {
  const auto [Entry, IsNew] = Known.try_emplace({Offset, Bytes});
  if (IsNew)
    Entry->second = compute(Offset, Bytes);
  return Entry->second;
}

} // namespace launchlint
