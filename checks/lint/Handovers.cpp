#include "lint/Handovers.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

using ir::Code;
using ir::Function;
using ir::Node;

/// CUDA's own functions that take a kernel either launch it, and have their
/// rows, or ask about it. The standard library only stores it.
bool neverLaunches(const Function &F) {
  const llvm::StringRef Name = F.QualifiedName;
  const bool IsOfCuda = !Name.contains("::") && Name.size() > 2 &&
                        Name.starts_with("cu") &&
                        (Name.starts_with("cuda") || llvm::isUpper(Name[2]));
  return F.has(Function::IsLibrary) &&
         (Name.starts_with("std::") || Name.starts_with("__builtin_") ||
          llvm::is_contained({"memcpy", "printf", "fprintf"}, Name) ||
          IsOfCuda);
}

/// Follows kernels' addresses through variables, arguments and results, with no
/// regard to order. An object holds what any of its parts holds.
class AddressFlow {
public:
  explicit AddressFlow(Linker &Link) : Link(Link) {}

  std::vector<LaunchRow> run() {
    for (const Function &F : Link.own().Functions)
      if (llvm::any_of(F.Uses, [](const ir::Use &Use) {
            return Use.Of->has(Function::IsKernel);
          }))
        enqueue(F);
    while (!Pending.empty())
      visit(*Pending.pop_back_val());
    std::vector<LaunchRow> All;
    llvm::append_range(All, llvm::make_second_range(Rows));
    return All;
  }

private:
  void enqueue(const Function &F) {
    if (F.hasBody() && F.In == &Link.own() && !F.has(Function::IsLibrary))
      Pending.insert(&F);
  }

  void enqueueUsers(const Function &Used) {
    for (const Function &F : Link.own().Functions)
      if (llvm::is_contained(llvm::map_range(F.Uses, std::mem_fn(&ir::Use::Of)),
                             &Used))
        enqueue(F);
  }

  /// A variable, or the result of a function. False if it held one already.
  bool hold(const void *Holder, const Function *Kernel) {
    return Held.try_emplace(Holder, Kernel).second;
  }

  /// The variable that \p N is, or is part of.
  const ir::Variable *variableIn(const Node &N, const Function &In) const {
    if (N.Is == Code::Local)
      return &In.body().Locals[N.Value];
    return N.Is == Code::Global || N.Operands.empty() ? N.Named
                                                      : variableIn(N[0], In);
  }

  const Function *kernelIn(const Node &N, const Function &In) const {
    // A size or a status is no address, whatever it was computed from.
    if (N.Of && (N.Of->isInteger() || N.Of->Is == ir::Type::Real ||
                 N.Of->Is == ir::Type::Void))
      return nullptr;
    if (N.Is == Code::FunctionAddress)
      return N.Callee->has(Function::IsKernel) ? N.Callee : nullptr;
    if (N.Is == Code::Local || N.Is == Code::Global)
      return Held.lookup_or(variableIn(N, In),
                            N.Named ? Held.lookup(N.Named->Initializer)
                                    : nullptr);
    if (N.Is == Code::Member && N.Of->Is == ir::Type::Record &&
        N.Of->Name == "dim3")
      return nullptr;
    if (const Function *Returned = N.Callee ? Held.lookup(N.Callee) : nullptr)
      return Returned;
    for (const Node &Operand : N.Operands)
      if (const Function *Kernel = kernelIn(Operand, In))
        return Kernel;
    return nullptr;
  }

  void store(const Node &Target, const Function *Kernel, const Function &In) {
    if (const ir::Variable *V = Kernel ? variableIn(Target, In) : nullptr;
        V && hold(V, Kernel))
      enqueue(In);
  }

  void call(const Node &N, const Function &In) {
    const size_t First = N.has(ir::HasObject) ? 1 : 0;
    for (const auto [I, Argument] : llvm::enumerate(N.Operands)) {
      const Function *Kernel = kernelIn(Argument, In);
      if (!Kernel)
        continue;
      if (N.Callee && !N.Callee->has(Function::IsLibrary))
        Link.loadDefinition(*N.Callee);
      const Function *Callee = N.Callee ? &Link.resolve(*N.Callee) : nullptr;
      if (First > 0)
        store(N[0], Kernel, In);
      if (Callee && Callee->hasBody() && !Callee->has(Function::IsLibrary)) {
        if (I >= First && I - First < Callee->Parameters.size() &&
            hold(&Callee->body().Locals[I - First], Kernel))
          enqueue(*Callee);
      } else if (Callee ? !neverLaunches(*Callee) &&
                              !Callee->has(Function::Copies) &&
                              Callee->Is != Function::Constructor
                        : N.has(ir::IsBroken) && !holdsLaunch(N)) {
        Rows.try_emplace(
            locate(N.Where),
            skippedRow(locate(N.Where), Kernel->Name,
                       "the kernel is handed to " +
                           (Callee ? "'" + Callee->QualifiedName +
                                         "', which is not part of the project"
                                   : "code that did not parse")));
      }
    }
  }

  /// What an error has left of a launch has the row of that launch.
  bool holdsLaunch(const Node &N) const {
    return llvm::any_of(Link.own().Sites, [&](const ir::Site &Each) {
      return N.Where.covers(Each.Where);
    });
  }

  void visit(const Function &F) {
    ir::walk(F.body().Root, [&](const Node &N) {
      if (N.Is == Code::Initialize && F.Is == Function::Initializer) {
        give(F, kernelIn(N[1], F));
      } else if (N.Is == Code::Declare || N.Is == Code::Store ||
                 N.Is == Code::Initialize) {
        store(N[0], kernelIn(N[1], F), F);
      } else if (N.Is == Code::Return) {
        give(F, kernelIn(N[0], F));
      } else if ((N.Is == Code::Call || N.Is == Code::Construct) && !N.Site &&
                 N.Where.valid()) {
        call(N, F);
      }
      return true;
    });
  }

  void give(const Function &F, const Function *Kernel) {
    if (Kernel && hold(&F, Kernel))
      enqueueUsers(F);
  }

  Linker &Link;
  llvm::SetVector<const Function *> Pending;
  llvm::DenseMap<const void *, const Function *> Held;
  std::map<Location, LaunchRow> Rows;
};

} // namespace

std::vector<LaunchRow> findHandovers(Linker &Link) {
  return AddressFlow(Link).run();
}

} // namespace launchlint
