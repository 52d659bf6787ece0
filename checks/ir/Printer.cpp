#include "ir/Printer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <bit>

namespace launchlint::ir {
namespace {

constexpr std::array CodeNames{
    "-",         "integer",    "real",      "text",     "data",
    "unknown",   "too-deep",   "local",     "global",   "function",
    "this",      "builtin",    "member",    "bits",     "base",
    "subscript", "address",    "deref",     "cast",     "load",
    "store",     "update",     "convert",   "compute",  "compare",
    "advance",   "distance",   "not",       "and",      "or",
    "choice",    "sequence",   "temporary", "full",     "aggregate",
    "part",      "zero",       "construct", "call",     "call-pointer",
    "new",       "delete",     "throw",     "launch",   "block",
    "declare",   "initialize", "destroy",   "if",       "switch",
    "case",      "loop",       "break",     "continue", "return",
    "goto",      "label",      "try",       "assume"};
static_assert(CodeNames.size() == static_cast<size_t>(Code::Assume) + 1);

const char *spelling(Op Operator) {
  constexpr std::array Names{"+",  "-",  "*", "/", "%",
                             "<<", ">>", "&", "|", "^"};
  return Names[static_cast<size_t>(Operator) - static_cast<size_t>(Op::Add)];
}

std::string spelling(const Type &Of) {
  switch (Of.Is) {
  case Type::Pointer:
    return spelling(*Of.Element) + "*";
  case Type::Reference:
    return spelling(*Of.Element) + "&";
  case Type::Array:
    return spelling(*Of.Element) + "[" + std::to_string(Of.Count) + "]";
  default:
    return Of.Name.empty() ? "?" : Of.Name;
  }
}

class BodyPrinter {
public:
  BodyPrinter(const Body &Code, llvm::raw_ostream &Out)
      : Locals(Code.Locals), Out(Out) {}

  void print(const Node &N, unsigned Depth) {
    if (N.Is == Code::Cast && N.has(IsImplicit))
      return print(N[0], Depth);
    if (printLeaf(N))
      return;
    Out << '(' << CodeNames[static_cast<size_t>(N.Is)];
    printDetails(N);
    for (const Node &Operand : N.Operands) {
      const bool OwnLine = N.Is == Code::Block || Operand.Is >= Code::Block;
      if (OwnLine)
        (Out << '\n').indent(2 * (Depth + 1));
      else
        Out << ' ';
      print(Operand, Depth + (OwnLine ? 1 : 0));
    }
    Out << ')';
  }

private:
  bool printLeaf(const Node &N) {
    if (N.Is == Code::Nothing || N.Is == Code::This)
      Out << CodeNames[static_cast<size_t>(N.Is)];
    else if (N.Is == Code::Integer)
      Out << N.Value;
    else if (N.Is == Code::Real)
      Out << llvm::format("%g", std::bit_cast<double>(N.Value));
    else if (N.Is == Code::Local)
      Out << '%' << Locals[N.Value].Name;
    else if (N.Is == Code::Global)
      Out << '@' << N.Named->Name;
    else if (N.Is == Code::Builtin)
      Out << N.Name << '.' << "xyz"[N.Value];
    else
      return false;
    return true;
  }

  void printDetails(const Node &N) {
    if (N.Operator != Op::Literal)
      Out << ' ' << spelling(N.Operator);
    if (N.Is == Code::Compare)
      Out << ' ' << std::array{"<", ">", "<=", ">=", "==", "!="}[N.Value];
    if (N.has(IsVirtual))
      Out << " virtual";
    if (N.Callee)
      Out << ' ' << N.Callee->QualifiedName;
    if (N.Does.Is != Operation::None)
      Out << " operation " << +N.Does.Is;
    if (N.Is == Code::Text)
      (Out << " \"").write_escaped(N.Name) << '"';
    if (N.Is == Code::Member)
      Out << ' ' << N.Name;
    if (N.Is == Code::Member || N.Is == Code::Bits || N.Is == Code::Base ||
        N.Is == Code::Part)
      Out << " +" << N.Value;
    if (N.Is == Code::Goto || N.Is == Code::Label)
      Out << ' ' << N.Value;
    if (N.Is == Code::Convert || N.Is == Code::Cast || N.Is == Code::Unknown ||
        N.Is == Code::Arithmetic || N.Is == Code::New)
      Out << ' ' << spelling(*N.Of);
  }

  llvm::ArrayRef<Variable> Locals;
  llvm::raw_ostream &Out;
};

void printFunction(const Function &F, llvm::raw_ostream &Out) {
  const Body &Code = F.body();
  std::vector<std::string> Parameters;
  for (const Variable &Local : Code.Locals)
    if (Local.IsParameter)
      Parameters.push_back(spelling(*Local.Of) + " %" + Local.Name);
  Out << '\n'
      << (F.has(Function::IsKernel) ? "kernel " : "function ")
      << F.QualifiedName << '(' << llvm::join(Parameters, ", ") << ") -> "
      << spelling(*F.Result);
  if (!F.Symbol.empty())
    Out << "  ; " << F.Symbol;
  Out << "\n  ";
  BodyPrinter(Code, Out).print(Code.Root, 1);
  Out << '\n';
}

} // namespace

void print(const Module &Whole, llvm::raw_ostream &Out) {
  Out << "module " << Whole.Path << '\n';
  for (const Variable &Global : Whole.Globals)
    if (!Global.IsLibrary)
      Out << (Global.IsDefined ? "global " : "extern ") << spelling(*Global.Of)
          << " @" << Global.Name << '\n';
  for (const Function &F : Whole.Functions)
    if (F.hasBody() && !F.has(Function::IsLibrary))
      printFunction(F, Out);
}

} // namespace launchlint::ir
