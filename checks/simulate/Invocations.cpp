// The operations that a thread carries out by itself.

#include "simulate/Block.h"

#include "simulate/Numbers.h"

#include <cstring>

namespace launchlint::simulate {
namespace {

using ir::Formula;
using O = ir::Operation;

constexpr uint64_t LongestCopy = 1 << 20;
/// Bytes that are moved for the cost of a step.
constexpr int64_t BytesPerStep = 4;

} // namespace

std::optional<int64_t> Block::sizeOf(Thread &T, Value Bytes, uint32_t Site) {
  if (Bytes.Bits > LongestCopy) {
    lose(T, "a thread copies more than a run takes on", Site);
    return std::nullopt;
  }
  StepsLeft -= 4 + static_cast<int64_t>(Bytes.Bits) / BytesPerStep;
  return Bytes.Bits == 0 ? std::nullopt : std::optional<int64_t>(Bytes.Bits);
}

void Block::signal(Thread &T, const Access &Made, bool Reads, bool IsOrdered) {
  const uint64_t Flag = Made.Address.Bits;
  const bool IsGlobal = Data.spaceAt(Flag) == Space::Buffer ||
                        Data.spaceAt(Flag) == Space::Variable;
  if (const auto Found = Signals.find(Flag); Reads && Found != Signals.end())
    Order.acquire(T.Rank, Found->second);
  if (const auto Found = Whole.Signals.find(Flag);
      Reads && !Made.HasBlockScope && Found != Whole.Signals.end()) {
    Order.learn(Found->second);
    StepsLeft -= Found->second.size() / 4;
  }
  if (Made.Writes && IsGlobal && !Made.HasBlockScope &&
      (IsOrdered || T.FencedAt != 0)) {
    Order.publish(T.Rank, IsOrdered ? Order.tick() : T.FencedAt,
                  Whole.Signals[Flag]);
    Whole.Seen.Signalled[Seen.Slot] = {P.Sites[Made.Site].Where, T.Rank, true,
                                       true, Index};
  }
  if (!Made.Writes || !(IsOrdered || T.HasFenced))
    return;
  HappensBefore::Clock Behind =
      Signals.contains(Flag) ? *Signals[Flag] : HappensBefore::Clock();
  Order.release(T.Rank, Behind);
  Signals[Flag] =
      std::make_shared<const HappensBefore::Clock>(std::move(Behind));
  StepsLeft -= std::ssize(Threads) / 16;
}

Value Block::update(Thread &T, const Invocation &Made, uint32_t Site) {
  const O &Does = Made.Does;
  const Format As = Made.Result;
  Access Touch{.Site = Site,
               .Address = T[Made.Arguments[0].Held],
               .Bytes = As.size(),
               .IsAtomic = true,
               .HasBlockScope = Does.Among == ir::Scope::Block};
  if (!As.isReal() &&
      !llvm::is_contained({Formula::Min, Formula::Max, Formula::And}, Does.By))
    Data.startCounter(Touch.Address.Bits);
  Value Old = Does.has(O::Writes) ? Value() : Data.load(T, Touch, As),
        New = Old;
  llvm::SmallVector<Number, 3> Operands{{Old.Bits, As}};
  if (Does.By == Formula::Exchange)
    New.Marked = mark::Known;
  for (const Argument &Each : llvm::drop_begin(Made.Arguments)) {
    Operands.push_back({T[Each.Held].Bits, As});
    New.Marked = std::max(New.Marked, T[Each.Held].Marked);
  }
  New.Bits = calculate(Does, Operands, As);
  const bool Fails =
      Does.By == Formula::CompareAndSwap && Old.Bits != Operands[1].Bits;
  Touch.Writes = Does.By != Formula::None && !Fails;
  if (Touch.Writes)
    Data.store(T, Touch, New);
  // A lock in shared memory works without fences.
  signal(T, Touch, /*Reads=*/true,
         Does.has(O::Ordered) ||
             (llvm::is_contained({Space::Shared, Space::DynamicShared},
                                 Data.spaceAt(Touch.Address.Bits)) &&
              (Does.By == Formula::Exchange ||
               Does.By == Formula::CompareAndSwap)));
  notePoll(T, Touch, Old);
  StepsLeft -= 8;
  Old.Marked = std::max<Mark>(Old.Marked, mark::Own);
  return Does.has(O::GivesNew) ? New : Old;
}

/// Each object and buffer is taken to start at an aligned address.
void Block::checkAlignment(const Thread &T, const Access &Made,
                           int64_t Alignment) {
  if (Alignment < 2 || offsetAt(Made.Address.Bits) % Alignment == 0 ||
      Made.Address.Marked > mark::Own || T.Control >= mark::Steered ||
      Data.spaceAt(Made.Address.Bits) == Space::Local)
    return;
  Fault Astray = Seen.faultAt(Fault::Misaligned, T, Made);
  Astray.Lane = Alignment;
  Seen.report(std::move(Astray));
}

void Block::copy(Thread &T, const Invocation &Made, uint32_t Site) {
  const std::optional<int64_t> Bytes =
      sizeOf(T, T[Made.Arguments[2].Held], Site);
  if (!Bytes)
    return;
  const Value To = T[Made.Arguments[0].Held], From = T[Made.Arguments[1].Held];
  const bool IsVolatile = Made.Does.has(O::Volatile);
  const int64_t Alignment = Made.Does.Count;
  checkAlignment(T,
                 {Made.TargetSite != 0 ? Made.TargetSite : Site, To, *Bytes,
                  /*Writes=*/true},
                 Alignment);
  checkAlignment(T, {Site, From, *Bytes}, Alignment);
  // A made-up size may lead anywhere.
  const Mark Doubt = T[Made.Arguments[2].Held].Marked > mark::Steered
                         ? mark::Invented
                         : mark::Known;
  if (Made.Does.Is == O::FillBytes || !Made.Bytes.empty()) {
    Staged.Bits.assign(*Bytes, From.Bits);
    Staged.Marks.assign(*Bytes, From.Marked);
    llvm::copy(Made.Bytes.take_front(*Bytes), Staged.Bits.begin());
  } else {
    Data.read(T,
              {.Site = Site,
               .Address = {From.Bits, std::max(From.Marked, Doubt)},
               .Bytes = *Bytes,
               .IsVolatile = IsVolatile},
              Made.Of, Staged);
  }
  Data.write(T,
             {.Site = Made.TargetSite != 0 ? Made.TargetSite : Site,
              .Address = {To.Bits, std::max(To.Marked, Doubt)},
              .Bytes = *Bytes,
              .IsVolatile = IsVolatile},
             Made.Of, Staged);
}

/// Until its wait, the target holds poison.
void Block::startCopy(Thread &T, const Invocation &Made, uint32_t Site) {
  const std::optional<int64_t> Bytes =
      sizeOf(T, T[Made.Arguments[2].Held], Site);
  if (!Bytes)
    return;
  PendingCopy Started{
      T[Made.Arguments[0].Held], {}, Made.TargetSite, T.CommittedGroups};
  const int64_t Zeros =
      std::min<uint64_t>(T[Made.Arguments[3].Held].Bits, *Bytes);
  if (Zeros < *Bytes)
    Data.read(T, {Site, T[Made.Arguments[1].Held], *Bytes - Zeros}, Made.Of,
              Started.Data);
  Started.Data.grow(*Bytes, mark::Known);
  const Access Target{Started.Site, Started.To, *Bytes, /*Writes=*/true};
  if (Made.Does.Count != 0) {
    checkAlignment(T, Target, *Bytes);
    checkAlignment(T, {Site, T[Made.Arguments[1].Held], *Bytes},
                   Zeros < *Bytes ? *Bytes : 1);
  }
  Staged.Bits.assign(*Bytes, ~Started.Data.Bits[0]);
  Staged.Marks.assign(*Bytes, Data.poison(Started.Site, T.Rank, [&] {
    return Seen.faultAt(Fault::InFlight, T, Target);
  }));
  if (Data.spaceAt(Started.To.Bits) != Space::Buffer)
    Data.write(T, Target, nullptr, Staged);
  T.Copies.push_back(std::move(Started));
}

void Block::finishCopies(Thread &T, uint64_t Pending) {
  llvm::erase_if(T.Copies, [&](PendingCopy &Each) {
    const bool IsDone = Each.Group + Pending < T.CommittedGroups;
    if (IsDone)
      Data.write(T, {Each.Site, Each.To, std::ssize(Each.Data.Bits)}, nullptr,
                 Each.Data);
    return IsDone;
  });
}

/// A declaration leaves a local unset, and a collective one that another thread
/// holds.
void Block::undefine(Thread &T, const Invocation &Made, uint32_t Site) {
  const uint64_t Address = T[Made.Arguments[0].Held].Bits;
  const int64_t Bytes = Made.Arguments[1].Held.Plus;
  const bool IsDeclared = Made.Does.has(O::Writes);
  const Mark Marked = Data.poison(Site, IsDeclared ? 0 : T.Rank, [&] {
    return Fault{.Is = IsDeclared ? Fault::Unset : Fault::NotTheHolder,
                 .Own = {P.Sites[Site].Where, T.Rank},
                 .Name = P.Sites[Site].Name.str()};
  });
  if (const std::optional<size_t> At = Data.localAt(Address, Bytes)) {
    std::fill_n(T.Own.Stack.Marks.data() + *At, Bytes, Marked);
    if (IsDeclared)
      std::fill_n(T.Own.Stack.Bits.data() + *At, Bytes, 0);
  }
  StepsLeft -= Bytes / 32;
}

bool Block::invoke(Thread &T, const Instruction &I) {
  const Invocation &Made = P.Invocations[I.Target];
  const O &Does = Made.Does;
  Value &Result = T.Own.Registers[I.To];
  auto Given = [&](size_t Which) { return T[Made.Arguments[Which].Held]; };
  switch (Does.Is) {
  case O::Compute: {
    std::array<Number, 3> Operands;
    Mark Marked = mark::Known;
    for (auto [Operand, Each] : llvm::zip(Operands, Made.Arguments)) {
      Operand = {T[Each.Held].Bits, Each.As};
      Marked = std::max(Marked, T[Each.Held].Marked);
    }
    if (Marked == mark::Wrapped &&
        (Made.Result.isReal() || Does.By != Formula::Convert))
      Marked = mark::Own;
    Result = {
        calculate(Does,
                  llvm::ArrayRef(Operands).take_front(Made.Arguments.size()),
                  Made.Result),
        Marked};
    StepsLeft -= 4;
    return true;
  }
  case O::Invent: {
    Value Seed =
        Made.Salt == PerThread ? Value{++Draws, mark::Own} : Value{Made.Salt};
    for (const Argument &Each : Made.Arguments)
      Seed = {mix(Seed.Bits, T[Each.Held].Bits),
              std::max(Seed.Marked, T[Each.Held].Marked)};
    Result = Made.Result == Format()
                 ? Value{Seed.Bits, std::max<Mark>(Seed.Marked, mark::Invented)}
                 : Data.makeUp(Seed, Made.Result);
    Result.Marked = std::min<Mark>(Result.Marked, mark::Invented);
    return true;
  }
  case O::Overwrite:
    if (const std::optional<int64_t> Bytes = sizeOf(
            T, {static_cast<uint64_t>(Made.Of->Bytes.value_or(0))}, I.Site)) {
      Data.makeUp(*Made.Of, Contents::Elements, Given(1), Staged);
      Data.write(T, {I.Site, Given(0), *Bytes}, Made.Of, Staged);
    }
    return true;
  case O::Trap:
    if (!T.HasGuessed && T.Control < mark::Steered &&
        P.Sites[I.Site].Condition != 0)
      Seen.report({.Is = Fault::FailedAssertion,
                   .Own = {P.Sites[I.Site].Where, T.Rank}});
    lose(T, "an assertion fails", I.Site);
    return false;
  case O::Print:
    Data.misuse(Given(0).Marked, T, I.Site, Fault::InResult);
    return true;
  case O::Atomic:
    Result = update(T, Made, I.Site);
    ++T.Next;
    return false;
  case O::CopyBytes:
  case O::FillBytes:
    copy(T, Made, I.Site);
    return true;
  case O::ToShared:
  case O::FromShared:
    Result = {Does.Is == O::ToShared ? Data.toShared(Given(0).Bits)
                                     : Data.fromShared(Given(0).Bits),
              Given(0).Marked};
    return true;
  case O::CopyAsync:
    startCopy(T, Made, I.Site);
    return true;
  case O::CommitCopies:
    ++T.CommittedGroups;
    return true;
  case O::WaitForCopies:
    finishCopies(T, Given(0).Bits);
    return true;
  case O::Fence:
    T.HasFenced = true;
    if (Does.Among != ir::Scope::Block)
      T.FencedAt = Order.tick();
    return true;
  case O::Barrier:
  case O::NamedBarrier:
    return arrive(T, Made);
  case O::InitPhases:
  case O::ArriveInPhase:
  case O::TestPhase:
    return usePhaseBarrier(T, Made, I);
  case O::ClusterSide:
    Result = {static_cast<uint64_t>(
        Whole.Seen.Launch.Cluster.value_or(Shape{1, 1, 1})[Given(0).Bits % 3])};
    return true;
  case O::MapToPeer:
    Result = {addressOf(FirstOfPeers + (Given(1).Bits % WarpSize << PeerBits) +
                        withoutPeer(objectAt(Given(0).Bits))) +
                  offsetAt(Given(0).Bits),
              std::max(Given(0).Marked, Given(1).Marked)};
    return true;
  case O::SyncWarp:
  case O::Shuffle:
  case O::Vote:
  case O::ActiveMask:
  case O::Converge:
    T.Is = Thread::InWarp;
    return false;
  case O::Undefine:
    undefine(T, Made, I.Site);
    return true;
  case O::UseStorage:
    if (const std::optional<int64_t> Bytes =
            Given(0).Bits == 0 ? std::nullopt : sizeOf(T, Given(1), I.Site)) {
      const Access Touch{.Site = I.Site,
                         .Address = Given(0),
                         .Bytes = *Bytes,
                         .IsInLibrary = true};
      checkAlignment(T, Touch, Given(2).Bits);
      Staged.Bits.assign(*Bytes, 0);
      Staged.Marks.assign(*Bytes, mark::Invented);
      Does.has(O::Writes) ? Data.write(T, Touch, nullptr, Staged)
                          : Data.read(T, Touch, nullptr, Staged);
    }
    return true;
  // The compiler has made other code of these.
  case O::None:
  case O::Pack:
  case O::Reinterpret:
  case O::Ignore:
  case O::AwaitEarlierGrid:

  case O::Surface:
  case O::Assume:
  case O::Exit:
  case O::Load:
  case O::Store:
  case O::Bind:
  case O::Swap:
  case O::CopyUntracked:
  case O::Unmodelled:
  case O::ComputesValues:
  case O::NeedsBlock:
  case O::Scratch:
    break;
  }
  llvm_unreachable("no such invocation is compiled");
}

} // namespace launchlint::simulate
