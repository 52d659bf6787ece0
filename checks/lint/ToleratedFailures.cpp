#include "lint/ToleratedFailures.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace launchlint {
namespace {

using ir::Code;
using ir::Function;
using ir::Node;

constexpr unsigned MaxCallsToStop = 2;

bool isStatus(const ir::Type *Type) {
  return Type && Type->IsEnum &&
         llvm::StringRef(Type->Name).ends_with("cudaError");
}

/// Requests and hints, which a correct program may make without a look at the
/// answer.
bool mayFailHarmlessly(const Node &Call) {
  return Call.Callee &&
         llvm::is_contained(
             {"cudaDeviceEnablePeerAccess", "cudaDeviceDisablePeerAccess",
              "cudaDeviceSetLimit", "cudaSetDeviceFlags", "cudaHostRegister",
              "cudaHostUnregister", "cudaMemAdvise", "cudaMemPrefetchAsync",
              "cudaFuncSetAttribute", "cudaPointerGetAttributes"},
             Call.Callee->Name);
}

bool readsLastError(const Function *F) {
  return F && llvm::StringRef(F->Name).ends_with("LastError");
}

/// It tells success from failure, of any call but those that read the last
/// error.
bool testsStatus(const Node &N) {
  const bool IsTest = N.Is == Code::Compare ||
                      (N.Is == Code::Convert && N.Of->Is == ir::Type::Boolean);
  return IsTest && llvm::any_of(N.Operands, [](const Node &Operand) {
           const Node &Value = Operand.written();
           return isStatus(Value.Of) && Value.Is != Code::Integer &&
                  !readsLastError(Value.Callee);
         });
}

bool stops(const Node &Arm, bool MayReturn,
           unsigned CallsLeft = MaxCallsToStop) {
  bool Does = false;
  ir::walk(Arm, [&](const Node &N) {
    Does |= N.Is == Code::Throw || (N.Is == Code::Return && MayReturn) ||
            (N.Is == Code::Call && N.Callee &&
             (N.Callee->has(Function::NeverReturns) ||
              (CallsLeft > 0 && N.Callee->hasBody() &&
               stops(N.Callee->body().Root, false, CallsLeft - 1))));
    return !Does;
  });
  return Does;
}

Span findIn(const Function &F) {
  // Then no launch follows, or the status goes to a caller whose test is seen
  // too.
  const bool MayReturn =
      F.has(Function::IsMain) || !F.Sites.empty() || isStatus(F.Result);
  Span Found;
  llvm::SmallPtrSet<const Node *, 8> Decisive;
  ir::walk(F.body().Root, [&](const Node &N) {
    if ((N.Is == Code::If || N.Is == Code::Choice) &&
        llvm::any_of(llvm::drop_begin(N.Operands),
                     [&](const Node &Arm) { return stops(Arm, MayReturn); }))
      Decisive.insert(N.Operands.data());
    if (Found.valid() || Decisive.contains(&N) ||
        (N.Is == Code::Return && MayReturn))
      return false;
    if (testsStatus(N) ||
        (N.Is == Code::Call && N.has(ir::IsStatement) && mayFailHarmlessly(N)))
      Found = N.Where.valid() ? N.Where : F.Where;
    return true;
  });
  return Found;
}

} // namespace

Span findToleratedFailure(const ir::Module &In) {
  for (const Function &F : In.Functions)
    if (F.hasBody() && !F.has(Function::IsLibrary) &&
        (llvm::any_of(F.Parameters, isStatus) ||
         llvm::any_of(F.Uses, [](const ir::Use &Each) {
           return isStatus(Each.Of->Result) && !readsLastError(Each.Of);
         })))
      if (const Span Found = findIn(F); Found.valid())
        return Found;
  return {};
}

} // namespace launchlint
