// Launches through the runtime API, the driver API and graphs. A new one also
// needs its name in launchFunctions(), so that the lexer sees it.

#include "library/ArgumentArray.h"
#include "library/Arguments.h"

namespace launchlint::library {
namespace {

constexpr int MaxDynamicSharedMemoryAttribute = 8, LargeClusterAttribute = 14;
constexpr int ClusterLaunchAttribute = 4, MaxLaunchAttributes = 8;

/// Gives the launch's status.
Expr start(Machine &M, const Call &C, Launch L, Expr Kernel,
           Launcher::Passer Pass) {
  const size_t First = M.Status.followed();
  const bool Driver = L.Syntax.IsDriverCall;
  L.Syntax.IsApiCall = true;
  M.Launches.launch(std::move(L), Kernel, *C.Site, Pass);
  // The runtime's last error knows nothing of the driver's calls.
  return M.Status.fetch(C.Site->Where, /*Clears=*/Driver, First);
}

/// \p Addresses is an array with the address of each argument.
Expr startWithArray(Machine &M, const Call &C, Launch L, Expr Kernel,
                    Expr Addresses) {
  return start(M, C, std::move(L), Kernel,
               [&](const ir::Function &F, Launch &Started) {
                 return readArgumentArray(M, Addresses, F, Started);
               });
}

template <bool Cooperative> Expr launchByRuntime(Machine &M, const Call &C) {
  if (C.Values.size() < 6)
    return {};
  Launch L{.Syntax = {.Grid = C.Arguments[1].Where,
                      .Block = C.Arguments[2].Where,
                      .OmitsStream = C.Arguments[5].has(ir::IsDefault)},
           .Grid = M.Launches.readDim3(C[1]),
           .Block = M.Launches.readDim3(C[2]),
           .SharedBytes = C[4],
           .Stream = C[5],
           .Cooperative = Cooperative};
  return startWithArray(M, C, std::move(L), valueAt(M, C, 0), C[3]);
}

Span between(const Call &C, size_t First, size_t Last) {
  const Span &From = C.Arguments[First].Where, &To = C.Arguments[Last].Where;
  return From.File == To.File && From.Begin < To.End
             ? Span{From.File, From.Begin, To.End}
             : Span();
}

template <bool Cooperative> Expr launchByDriver(Machine &M, const Call &C) {
  if (C.Values.size() < 10)
    return {};
  Launch L{.Syntax = {.Grid = between(C, 1, 3),
                      .Block = between(C, 4, 6),
                      .SharedBytes = C.Arguments[7].Where,
                      .Stream = C.Arguments[8].Where,
                      .IsDriverCall = true},
           .Grid = {C[1], C[2], C[3]},
           .Block = {C[4], C[5], C[6]},
           .SharedBytes = C[7],
           .Stream = C[8],
           .Cooperative = Cooperative};
  return startWithArray(M, C, std::move(L), C[0], C[9]);
}

/// One of the structs that describe a launch: the runtime's have `gridDim`, and
/// the driver's `gridDimX`.
class Description {
public:
  Description(Machine &M, const Call &C, size_t At) : M(M), C(C), At(At) {}

  Expr pointer(llvm::StringRef Name) const {
    const Expr Address = memberAt(C, At, Name);
    return Address.valid() ? M.Data.pointerAt(Address)
                           : M.Mem.unknown(PointerScalar, Content::Opaque);
  }

  std::optional<Launch> read(llvm::StringRef StreamMember) const {
    const bool Driver = memberAt(C, At, "gridDimX").valid();
    const Expr Grid = memberAt(C, At, Driver ? "gridDimX" : "gridDim");
    const Expr Block = memberAt(C, At, Driver ? "blockDimX" : "blockDim");
    if (!Grid.valid() || !Block.valid())
      return std::nullopt;
    const Expr Wide = memberAt(C, At, "dynamicSmemBytes");
    return Launch{.Syntax = {.IsDriverCall = Driver},
                  .Grid = M.Launches.readDim3(Grid),
                  .Block = M.Launches.readDim3(Block),
                  .SharedBytes =
                      Wide.valid()
                          ? M.Data.read(Wide, SizeScalar)
                          : M.Data.read(memberAt(C, At, "sharedMemBytes"),
                                        UnsignedScalar),
                  .Cluster = cluster(),
                  .Stream = pointer(StreamMember),
                  // Its attributes may ask for that.
                  .Cooperative = true};
  }

private:
  std::optional<Dim3> cluster() const {
    const Expr Count = memberAt(C, At, "numAttrs");
    const ir::Type *Config = pointeeAt(C, At);
    if (!Count.valid() || !Config || !Config->Definition)
      return std::nullopt;
    const auto List = std::ranges::find(Config->Definition->Members, "attrs",
                                        &ir::Member::Name);
    const ir::Type *Entry =
        List == Config->Definition->Members.end() ? nullptr : List->Of->Element;
    if (!Entry || !Entry->Definition || !Entry->Bytes)
      return std::nullopt;
    const Int Given = M.Data.read(Count, UnsignedScalar).constant().value_or(0);
    for (Int I = 0; I < std::min<Int>(Given, MaxLaunchAttributes); ++I)
      if (const Expr Attribute = pointer("attrs") + I * *Entry->Bytes;
          M.Data.load(Attribute, *Entry->Definition->Members.front().Of)
              .is(ClusterLaunchAttribute))
        return M.Launches.readDim3(Attribute +
                                   Entry->Definition->Members.back().Offset);
    return std::nullopt;
  }

  Machine &M;
  const Call &C;
  size_t At;
};

template <bool Driver> Expr launchConfigured(Machine &M, const Call &C) {
  std::optional<Launch> L =
      Description(M, C, 0).read(Driver ? "hStream" : "stream");
  return L ? startWithArray(M, C, std::move(*L), C[1], C[2]) : Expr();
}

/// The kernel's arguments follow it, by reference.
Expr launchWithArguments(Machine &M, const Call &C) {
  std::optional<Launch> L = Description(M, C, 0).read("stream");
  if (!L)
    return {};
  return start(
      M, C, std::move(*L), valueAt(M, C, 1),
      [&](const ir::Function &F, Launch & /*L*/) {
        ExprList Passed = M.Invoke.withUnknowns(F, Content::Opaque).Values;
        for (const auto [I, Type] : llvm::enumerate(F.Parameters)) {
          const ir::Type &Given = typeAt(C, I + 2);
          if (Given.isScalar() && Type->isScalar())
            Passed[I] = M.Math.convert(valueAt(M, C, I + 2), Given, *Type);
          else if (Given.Is == ir::Type::Array ||
                   (Given.Definition && Given.Definition == Type->Definition))
            Passed[I] = C[I + 2];
        }
        return Passed;
      });
}

/// Judged where it is described: the graph's own order is not followed.
Expr describeNode(Machine &M, const Call &C) {
  const Description Node(M, C, C.Values.size() - 1);
  std::optional<Launch> L = Node.read("");
  if (L)
    L->Syntax.IsGraphNode = true;
  return L ? startWithArray(M, C, std::move(*L), Node.pointer("func"),
                            Node.pointer("kernelParams"))
           : Expr();
}

Expr findKernel(Machine &M, const Call &C) {
  const ir::Node *Name = M.Statics.textAt(soleTarget(C[2]));
  const ir::Function *F = Name ? M.Env.Link.kernelNamed(Name->Name) : nullptr;
  if (!F)
    return {};
  M.Data.write(C[0], PointerScalar, M.Statics.addressOf(*F));
  return 0;
}

/// A handle stands for its kernel.
Expr giveHandle(Machine &M, const Call &C) {
  M.Data.write(C[0], PointerScalar, valueAt(M, C, 1));
  return 0;
}

template <size_t KernelAt, size_t AttributeAt>
Expr setAttribute(Machine &M, const Call &C) {
  const bool IsShared = C[AttributeAt].is(MaxDynamicSharedMemoryAttribute);
  if (!IsShared && !C[AttributeAt].is(LargeClusterAttribute))
    return 0;
  for (const PointerTarget &T : targetsOf(valueAt(M, C, KernelAt)))
    M.Path.Now.setFact(M.Statics.functionAt(T.Target) ? *T.Target : M.Null,
                       IsShared ? Fact::SharedOptIn : Fact::LargeClusters,
                       C[AttributeAt + 1]);
  return 0;
}

constexpr Row Rows[] = {
    {"cudaLaunchKernel", launchByRuntime<false>},
    {"cudaLaunchCooperativeKernel", launchByRuntime<true>},
    {"cudaLaunchKernelEx", launchWithArguments},
    {"cudaLaunchKernelExC", launchConfigured<false>},
    {"cuLaunchKernel", launchByDriver<false>},
    {"cuLaunchCooperativeKernel", launchByDriver<true>},
    {"cuLaunchKernelEx", launchConfigured<true>},
    {"{cuda,cu}Graph{AddKernelNode,KernelNodeSetParams,"
     "ExecKernelNodeSetParams}",
     describeNode},
    {"{cuModuleGetFunction,cuLibraryGetKernel,cudaLibraryGetKernel}",
     findKernel},
    {"{cudaGetKernel,cudaGetFuncBySymbol,cuKernelGetFunction}", giveHandle},
    {"{cudaFuncSetAttribute,cuFuncSetAttribute,"
     "cudaKernelSetAttributeForDevice}",
     setAttribute<0, 1>},
    {"cuKernelSetAttribute", setAttribute<2, 0>},
};

} // namespace

Table launchCalls() { return Rows; }

} // namespace launchlint::library
