// Logs what a kernel, or a loop on the host, does to memory.
#pragma once

#include "ir/Node.h"
#include "model/Launch.h"

#include <span>

namespace launchlint {

struct Machine;

class AccessRecorder {
public:
  explicit AccessRecorder(Machine &M) : M(M) {}

  /// Gives the accesses made: one for each buffer that \p Address may be in.
  std::span<Access> record(Expr Address, const ir::Type &Type,
                           Access::Action Does, const ir::Node *Where,
                           Expr Value = {});
  /// For a library call. \p Pointer is its argument, as in `&a[i]`.
  std::span<Access> recordBytes(Expr Address, Expr Bytes, Access::Action Does,
                                const ir::Node &Pointer, const ir::Node &By,
                                unsigned Alignment = 1);
  void noteIndex(const ir::Node &Subscript, Expr Index) {
    Indices[&Subscript] = Index;
  }
  /// An element that both arms of a branch write is written whatever the branch
  /// tests. \p Then and \p Else are where the arms start in the kernel's log.
  void joinArms(size_t Then, size_t Else, Expr Guard, Expr Condition);
  std::vector<Subscript> subscriptsOf(const ir::Node *Where) const;

private:
  Machine &M;
  llvm::DenseMap<const ir::Node *, Expr> Indices;
};

/// `&a[i]` is better shown as `a[i]`.
const ir::Node &pointee(const ir::Node &Pointer);

} // namespace launchlint
