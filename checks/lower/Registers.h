// The registers and operands of one `asm` statement.
#pragma once

#include "lower/Scope.h"
#include "operations/Ptx.h"

namespace launchlint {

class Registers {
public:
  /// Adds the statements that fetch the inputs to \p Block.
  Registers(Scope &In, const clang::GCCAsmStmt *Asm, ir::Node &Block);
  /// Adds those that store the outputs.
  void storeOutputs();

  /// For `.reg .b32 a, b<4>`.
  void declare(const ptx::Instruction &Declaration);
  /// A new local, as an lvalue.
  ir::Node temporary(clang::QualType Type, ir::Node Init = {});

  ir::Node read(llvm::StringRef Term, clang::QualType As);
  ir::Node write(llvm::StringRef Term, ir::Node Value);
  /// A pointer to \p Element.
  ir::Node address(const ptx::Operand &Terms, bool IsShared,
                   clang::QualType Element);
  ir::Node lane();

  /// A half is its bits.
  clang::QualType typeOf(ir::Format Format) const;
  ir::Node node(ir::Code Is, clang::QualType Type,
                std::vector<ir::Node> Operands = {}, uint16_t Flags = 0);
  ir::Node operate(ir::Operation Does, clang::QualType Result,
                   std::vector<ir::Node> Arguments = {});
  ir::Node compute(Op Operator, ir::Node Left, ir::Node Right);
  ir::Node compare(ir::Relation How, ir::Node Left, ir::Node Right);
  ir::Node load(ir::Node Place);
  /// The same bits, widened or cut.
  ir::Node view(ir::Node Value, const ir::Type *As);

private:
  ir::Node special(llvm::StringRef Name);
  ir::Node index(llvm::StringRef Variable, unsigned Axis);
  ir::Node rank();
  ir::Node literal(llvm::StringRef Term, clang::QualType As);

  Scope &In;
  ir::Node &Block;
  Span Where;
  llvm::StringMap<ir::Node> Places;
  /// The operands as they were written.
  llvm::StringMap<ir::Node> Written;
  unsigned Outputs;
};

} // namespace launchlint
