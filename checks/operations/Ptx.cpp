#include "operations/Ptx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace launchlint::ptx {
namespace {

using ir::Format;
using ir::Formula;
using ir::Scope;
using llvm::StringRef;
using O = ir::Operation;

void blankComments(std::string &Text) {
  for (const auto &[Open, Close] : {std::pair("/*", "*/"), {"//", "\n"}})
    for (size_t At = Text.find(Open); At != std::string::npos;
         At = Text.find(Open, At)) {
      const size_t Length =
          std::min(Text.find(Close, At), Text.size()) + strlen(Close) - At;
      Text.replace(At, Length, " ");
    }
}

Operand takeOperand(StringRef &Rest) {
  Operand Made{.IsAddress = Rest.starts_with("["),
               .IsVector = Rest.starts_with("{")};
  StringRef Inside;
  if (Made.IsAddress || Made.IsVector) {
    std::tie(Inside, Rest) = Rest.drop_front().split(Made.IsVector ? '}' : ']');
    Rest = Rest.split(',').second.ltrim();
  } else {
    std::tie(Inside, Rest) = Rest.split(',');
    Rest = Rest.ltrim();
  }
  llvm::SplitString(Inside, Made.Terms,
                    Made.IsAddress ? " \t\r\n+," : " \t\r\n,|");
  return Made;
}

Instruction parseOne(StringRef Text) {
  constexpr StringRef Blanks = " \t\r\n{}";
  Instruction Made;
  auto [Word, Rest] = llvm::getToken(Text.ltrim(Blanks));
  while (Word.starts_with("@") || Word.ends_with(":")) {
    if (Word.consume_front("@"))
      Made.Predicate = Word;
    else
      Made.Label = Word.drop_back();
    std::tie(Word, Rest) = llvm::getToken(Rest.ltrim(Blanks));
  }
  // A list may follow the opcode with no blank between.
  if (const size_t End = Word.find_first_of("{[%"); End != StringRef::npos) {
    Rest = StringRef(Word.begin() + End, Text.end() - Word.begin() - End);
    Word = Word.take_front(End);
  }
  llvm::SplitString(Word, Made.Words, ".");
  for (Rest = Rest.ltrim(); Rest.starts_with("."); Rest = Rest.ltrim()) {
    std::tie(Word, Rest) = llvm::getToken(Rest);
    llvm::SplitString(Word, Made.Words, ".");
  }
  while (!Rest.empty())
    if (Operand Next = takeOperand(Rest); !Next.Terms.empty())
      Made.Operands.push_back(std::move(Next));
  return Made;
}

Formula formulaNamed(StringRef Word) {
  using enum Formula;
  return llvm::StringSwitch<Formula>(Word)
      .Case("add", Add)
      .Case("min", Min)
      .Case("max", Max)
      .Cases({"and", "all"}, And)
      .Cases({"or", "any"}, Or)
      .Cases({"xor", "bfly"}, Xor)
      .Case("inc", Increment)
      .Case("dec", Decrement)
      .Case("exch", Exchange)
      .Case("cas", CompareAndSwap)
      .Case("up", Up)
      .Case("down", Down)
      .Case("ballot", Ballot)
      .Case("uni", Equal)
      .Case("abs", Abs)
      .Case("neg", Negate)
      .Case("fma", Fma)
      .Case("rcp", Reciprocal)
      .Case("sqrt", Sqrt)
      .Case("rsqrt", Rsqrt)
      .Case("ex2", Exp2)
      .Case("lg2", Log2)
      .Case("sin", Sin)
      .Case("cos", Cos)
      .Case("tanh", Tanh)
      .Case("popc", Popcount)
      .Case("clz", LeadingZeros)
      .Case("brev", ReverseBits)
      .Default(None);
}

/// The first word after the name that is one.
Formula formulaOf(const Instruction &Each) {
  for (const StringRef Word : llvm::drop_begin(Each.Words))
    if (const Formula Found = formulaNamed(Word); Found != Formula::None)
      return Found;
  return Formula::None;
}

O accessOf(const Instruction &Each) {
  const StringRef Name = Each.name();
  const bool Orders =
      Each.has("acquire") || Each.has("release") || Each.has("acq_rel");
  const O Atomic =
      O{O::Atomic, formulaOf(Each),
        Each.has("cta") || Each.has("cluster") ? Scope::Block : Scope::Device}
          .with(Orders ? O::Ordered : 0);
  if (Name == "atom" || Name == "red")
    return Atomic;
  if (!Orders && !Each.has("relaxed"))
    return O{Name == "st" ? O::Store : O::Load}.with(
        Each.has("volatile") ? O::Volatile : 0);
  return Name == "st"
             ? O{O::Atomic, Formula::Exchange, Atomic.Among, 0, Atomic.Flags}
                   .with(O::Writes)
             : Atomic;
}

O barrierOf(const Instruction &Each) {
  if (Each.has("warp"))
    return {O::SyncWarp};
  if (Each.has("cluster"))
    return Each.has("arrive")
               ? O{O::Ignore}
               : O{O::Barrier, Formula::None, Scope::Cluster}.with(
                     O::InLibrary);
  if (Each.has("red") || Each.Operands.empty())
    return {O::Unmodelled, Formula::None, Scope::Block};
  // Without a count of threads, it is the whole block's.
  if (Each.Operands.size() == 1 && !Each.Operands[0].Terms[0].starts_with("%"))
    return {O::Barrier, Formula::None, Scope::Block};
  return O{O::NamedBarrier}.with(Each.has("arrive") ? O::Arrives : 0);
}

/// The bytes that an mbarrier expects come from bulk copies, which are not
/// modelled.
O phaseBarrierOf(const Instruction &Each) {
  auto Phased = [](O::Kind Is, unsigned Flags = 0) {
    return O{Is, Formula::None, Scope::Block}.with(Flags);
  };
  if (Each.has("expect_tx") || Each.has("shared::cluster"))
    return Phased(O::Unmodelled);
  if (Each.name() == "cp")
    return Phased(O::ArriveInPhase,
                  O::Writes | (Each.has("noinc") ? O::ByOne : 0));
  if (Each.has("arrive") || Each.has("arrive_drop"))
    return Phased(O::ArriveInPhase,
                  (Each.has("arrive") ? 0 : O::Assigns) |
                      (Each.Operands.size() < 3 ? O::ByOne : 0));
  if (Each.has("test_wait") || Each.has("try_wait"))
    return Phased(O::TestPhase, O::Arrives);
  return Each.has("inval")
             ? O{O::Ignore}
             : Phased(Each.has("init") ? O::InitPhases : O::Unmodelled);
}

} // namespace

bool Instruction::has(StringRef Word) const {
  return llvm::is_contained(Words, Word);
}

llvm::SmallVector<Format, 2> Instruction::formats() const {
  llvm::SmallVector<Format, 2> Found;
  for (StringRef Word : Words) {
    const uint8_t Count = Word.consume_back("x2") ? 2 : 1;
    const StringRef Letters = Word.take_while(llvm::isAlpha);
    unsigned Bits = 0;
    if (Word == "pred")
      Found.push_back({Format::Boolean, 1});
    if (Word.drop_front(Letters.size()).getAsInteger(10, Bits) ||
        !llvm::is_contained({8U, 16U, 32U, 64U}, Bits))
      continue;
    if (const auto Is = llvm::StringSwitch<std::optional<Format::Kind>>(Letters)
                            .Cases({"b", "u"}, Format::Unsigned)
                            .Case("s", Format::Signed)
                            .Case("bf", Format::BFloat)
                            .Case("f", Bits == 64   ? Format::Double
                                       : Bits == 32 ? Format::Float
                                                    : Format::Half)
                            .Default(std::nullopt))
      Found.push_back({*Is, static_cast<uint8_t>(Bits / 8), Count});
  }
  return Found;
}

O Instruction::operation() const {
  const StringRef Name = name();
  auto Is = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  const bool IsRemote = has("shared::cluster") || has("async");
  if (Is({"ld", "ldu", "st", "atom", "red"}) && !IsRemote && !has("param") &&
      !formats().empty())
    return accessOf(*this);
  if (Name == "cp" && !has("bulk") && !has("mbarrier"))
    return {has("commit_group")      ? O::CommitCopies
            : has("ca") || has("cg") ? O::CopyAsync
                                     : O::WaitForCopies};
  if (has("mbarrier") && !has("bulk") && Is({"mbarrier", "cp"}))
    return phaseBarrierOf(*this);
  if (Is({"bar", "barrier"}))
    return barrierOf(*this);
  if (Is({"shfl", "vote", "redux"}))
    return O{Name == "shfl" ? O::Shuffle : O::Vote, formulaOf(*this)}.with(
        (has("sync") ? 0 : O::Unmasked) | (Name == "vote" ? O::OfTruth : 0));
  if (Is({"mma", "movmatrix", "ldmatrix"}))
    return {O::Converge};
  if (Is({"membar", "fence"}))
    return {O::Fence, Formula::None, has("cta") ? Scope::Block : Scope::Device};
  if (Name == "griddepcontrol" && has("wait"))
    return {O::AwaitEarlierGrid};
  if (Is({"prefetch", "prefetchu", "nanosleep", "griddepcontrol", "pragma",
          "setmaxnreg"}))
    return {O::Ignore};
  if (Is({"trap", "brkpt", "exit", "activemask"}))
    return {Name == "exit"         ? O::Exit
            : Name == "activemask" ? O::ActiveMask
                                   : O::Trap};
  if (Name.contains("bar") || Is({"wgmma", "tcgen05", "call"}))
    return {O::Unmodelled, Formula::None, Scope::Block};
  if (has("sync") || Name == "cp" ||
      llvm::any_of(Operands, std::mem_fn(&Operand::IsAddress)))
    return {O::Unmodelled, Formula::None,
            has("sync") ? Scope::Warp : Scope::Thread};
  if (Is({"add", "and", "or", "xor"}))
    return {};
  if (Name == "prmt" && Words.size() == 2)
    return {O::Compute, Formula::PermuteBytes};
  if (Name == "mul" && has("hi"))
    return {O::Compute, Formula::MulHigh};
  const Formula By = formulaNamed(Name);
  return By == Formula::None ? O{} : O{O::Compute, By};
}

std::vector<Instruction> parse(std::string &Text) {
  blankComments(Text);
  std::vector<Instruction> All;
  for (const StringRef Each : llvm::split(Text, ';'))
    if (Instruction Next = parseOne(Each);
        !Next.Words.empty() || !Next.Label.empty())
      All.push_back(std::move(Next));
  return All;
}

} // namespace launchlint::ptx
