#include "exec/Machine.h"

namespace launchlint {
namespace {

/// A longer stretch is no element of anything.
constexpr Int LongestAccess = 64;

} // namespace

const ir::Node &pointee(const ir::Node &Pointer) {
  const ir::Node &Bare = Pointer.bare();
  return Bare.Is == ir::Code::AddressOf ? Bare[0] : Bare;
}

std::span<Access> AccessRecorder::record(Expr Address, const ir::Type &Type,
                                         Access::Action Does,
                                         const ir::Node *Where, Expr Value) {
  const bool OnDevice = M.onDevice();
  if (!Where || !Type.Bytes || !M.Path.records() ||
      (!OnDevice && !Address.has(kind::HostCounter) &&
       !M.Host.isSharedWithDevice(soleTarget(Address))))
    return {};
  std::vector<Access> &Log =
      OnDevice ? M.Device.kernel().Accesses : M.P.HostAccesses;
  const size_t First = Log.size();
  for (PointerTarget T : targetsOf(Address)) {
    if (!T.Target && T.Offset.is(0) && OnDevice)
      T.Target = &M.Null;
    if (!T.Target && OnDevice)
      M.Device.kernel().LostAccesses.push_back(Where->Where);
    if (!T.Target || T.Target->Where == Space::Function)
      continue;
    // Scalars and members are registers, not memory.
    const bool Fixed =
        T.Target->Where == Space::Local || T.Target->Where == Space::Constant;
    if (Fixed && (!T.Target->Bytes.valid() ||
                  (T.Offset.constant() &&
                   (T.Offset >= 0 && T.Offset < T.Target->Bytes).is(1))))
      continue;
    Where = &Where->written();
    const std::optional<ScalarType> Scalar = scalarOf(Type);
    M.Path.addCost(4);
    Log.push_back(
        {.Target = T.Target,
         .Offset = T.Offset,
         .Bytes = static_cast<unsigned>(*Type.Bytes),
         // A member of a packed struct has less than its type's alignment.
         .Alignment = Where->Is == ir::Code::Member ? 1 : Type.Alignment,
         .Does = Does,
         .Type = Scalar ? Scalar->Kind : Element::Aggregate,
         .Volatile = Type.Volatile,
         .Guard = M.Path.condition() && T.When,

         .Value = Value,
         .Subscripts = subscriptsOf(Where),
         .Where = Where->Where,
         .NamesPointer = Type.Is != ir::Type::Pointer &&
                         (Where->Of->Is == ir::Type::Pointer ||
                          Where->Of->Is == ir::Type::Array)});
    if (OnDevice)
      M.Device.stamp(Log.back());
    M.Host.add({.Does = HostEvent::Accesses,
                .Index = Log.size() - 1,
                .Target = T.Target},
               Where->Where);
  }
  return std::span(Log).subspan(First);
}

std::span<Access> AccessRecorder::recordBytes(Expr Address, Expr Bytes,
                                              Access::Action Does,
                                              const ir::Node &Pointer,
                                              const ir::Node &By,
                                              unsigned Alignment) {
  const ir::Node &Where = pointee(Pointer);
  if (const Int Fixed = Bytes.constant().value_or(0);
      Fixed > 0 && Fixed <= LongestAccess)
    return record(Address, {.Bytes = Fixed, .Alignment = Alignment}, Does,
                  &Where);
  // Only the ends are logged, so the rest is as good as unseen.
  M.Device.escape(Address, By, Does != Access::Read, Escape::LoggedBytes);
  M.Path.branch(
      Bytes > 0,
      [&] {
        for (const Expr End : {Address, Address + (Bytes - 1)})
          record(End, {.Bytes = 1}, Does, &Where);
        return Expr(0);
      },
      [] { return Expr(0); });
  return {};
}

std::vector<Subscript>
AccessRecorder::subscriptsOf(const ir::Node *Where) const {
  std::vector<Subscript> Found;
  for (; Where->Is == ir::Code::Subscript && Where->Value > 0 &&
         Indices.contains(Where);
       Where = &(*Where)[0].written())
    Found.insert(Found.begin(),
                 {Indices.lookup(Where), static_cast<uint64_t>(Where->Value),
                  (*Where)[0].written().Is == ir::Code::Member});
  return Found;
}

void AccessRecorder::joinArms(size_t Then, size_t Else, Expr Guard,
                              Expr Condition) {
  const llvm::MutableArrayRef<Access> Log = M.Device.kernel().Accesses;
  auto IsPlainWrite = [&](const Access &Use, Expr Taken) {
    return Use.writes() && Use.Target->isGlobal() &&
           isSubset(ExprSet(llvm::from_range, conjuncts(Use.Guard)),
                    ExprSet(llvm::from_range, conjuncts(Guard && Taken)));
  };
  for (Access &First : Log.slice(Then, Else - Then))
    for (Access &Second : Log.drop_front(Else))
      if (First.Target == Second.Target && First.Offset == Second.Offset &&
          First.Bytes == Second.Bytes && IsPlainWrite(First, Condition) &&
          IsPlainWrite(Second, !Condition))
        First.Guard = Second.Guard = Guard;
}

} // namespace launchlint
