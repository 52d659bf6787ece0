// An object that an entry point is given was made by one of the project's
// constructors, and perhaps changed by its setters. Where a launch depends on a
// member, those are run to see what it can hold.
#pragma once

#include "exec/Library.h"
#include "exec/Slot.h"

#include <set>

namespace launchlint {

class Members {
public:
  explicit Members(Machine &M) : M(M) {}

  void noteEntry(const Call &C);
  /// \p Member of the object at \p Object is about to be used.
  void noteUse(Expr Object, const ir::Node &Member);
  /// Asks that the next run finds out about the members among \p Symbols. False
  /// if there are no new ones.
  bool want(const ExprSet &Symbols);
  bool isConstructing() const { return Depth > 0; }
  /// What the constructors and setters have asserted.
  Expr assumed() const { return Assumed; }

  /// Whether the entry point's caller passes it, other than within `this`.
  bool comesFromParameter(Expr Sym) const;
  /// Whether it is a side of a `dim3` parameter, or a member of a plain struct.
  bool isInParameterStruct(Expr Sym) const;

  /// Where the entry point's caller passes it, if it does so directly.
  std::optional<Slot> slotOf(Expr Sym) const;

  /// Forgets the members that anything but a constructor writes.
  void forgetChangeable(Expr Object, const ir::Type &Type);

private:
  /// Of a member of the class that lies at this offset of some object.
  struct Use {
    int64_t Offset;
    const ir::Class *Class;
    const ir::Member *Part;

    Range bytes() const {
      const int64_t Start = Offset + Part->Offset;
      return {Start, Start + Part->Of->Bytes.value_or(0) - 1};
    }
    bool operator==(const Use &) const = default;
  };

  llvm::ArrayRef<Use> usesOf(const Buffer *Object) const;
  bool isClassesOwn(const ir::Member &Part, const Buffer &Object) const;
  bool hasOwner(const Buffer &Object, int64_t Offset) const;
  void establish(const Buffer &Object, int64_t Offset, const ir::Type &Type);
  const Buffer *rootOf(Expr Sym) const;

  Machine &M;
  const Buffer *This = nullptr;
  ExprList Arguments;
  llvm::DenseSet<const Buffer *> Parameters, PlainStructs;
  llvm::DenseMap<const Buffer *, std::vector<Use>> Uses;
  std::set<std::tuple<unsigned, int64_t, llvm::StringRef>> Established;
  /// The symbols that stand for the arguments of constructors and setters.
  std::vector<std::pair<uint32_t, uint32_t>> Invented;
  Expr Assumed = 1;
  unsigned Depth = 0;
};

} // namespace launchlint
