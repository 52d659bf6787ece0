// Reading, writing and copying through pointers, by type.
#pragma once

#include "exec/TypeLayout.h"
#include "ir/Module.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {

struct Machine;
struct Call;

class Objects {
public:
  explicit Objects(Machine &M) : M(M) {}

  /// A new object on the host's or the thread's stack.
  Expr automatic(llvm::StringRef Name, const ir::Type &Type,
                 Content Initial = Content::Undefined);
  /// A new object on a heap. \p Bytes may be none.
  Buffer &allocate(Space Where, Expr Bytes, const Span &Origin);
  void release(Expr Pointer);
  /// Memory from elsewhere is used as if it had \p Bytes from \p Pointer on.
  void showLength(Expr Pointer, Expr Bytes, const Span &Where);
  /// \p Result itself, or a buffer of its own if the call has cut it from a
  /// larger one by moving a cursor on from where it was \p Before.
  Expr carved(Expr Result, const State &Before, const Call &C);
  /// Unseen code shares it, so that no release is known to be the last.
  void keepAlive(Expr Pointer);
  /// A value for \p N of which nothing is known.
  Expr unknownFor(const ir::Node &N, Content From = Content::Opaque);

  // These touch the store only.
  Expr read(Expr Address, ScalarType Type, Memory::Namer Name = {});
  Expr pointerAt(Expr Address) { return read(Address, PointerScalar); }
  void write(Expr Address, ScalarType Type, Expr Value);
  void zero(Expr Address, const ir::Type &Type);
  /// Forgets all that the objects at \p Address hold.
  void forget(Expr Address, Content Becomes = Content::Opaque);
  /// Forgets one object of this type, and keeps the rest of what it is part of.
  void forgetPart(Expr Address, const ir::Type &Type,
                  Content Becomes = Content::Opaque);

  // These also record an access, if given the node that makes it.
  Expr load(Expr Address, const ir::Type &Type,
            const ir::Node *Where = nullptr);
  void store(Expr Address, const ir::Type &Type, Expr Value,
             const ir::Node *Where = nullptr);
  void copy(Expr To, Expr From, const ir::Type &Type,
            const ir::Node *Target = nullptr, const ir::Node *Source = nullptr);

  std::vector<Leaf> partsOf(const ir::Type &Type, Expr Address);

  /// \p Count elements further on.
  Expr advance(Expr Pointer, Expr Count, const ir::Type &Pointee);

private:
  bool forgetMemberArray(Expr Address, const ir::Node &Element);
  bool isTracked(const Buffer &Object) const;

  Machine &M;
  llvm::DenseSet<const Buffer *> KeptAlive;
};

} // namespace launchlint
