// Launches through the runtime API, the driver API and graphs. A new one also
// needs its name in launchFunctions(), so that the lexer sees it.

#include "library/ArgumentArray.h"
#include "library/Arguments.h"

namespace launchlint::library {
namespace {

constexpr int MaxDynamicSharedMemoryAttribute = 8, LargeClusterAttribute = 14;
constexpr int CooperativeAttribute = 2, ClusterAttribute = 4,
              EarlyStartAttribute = 6, MaxLaunchAttributes = 8;
/// The type of a kernel's node, for the runtime and the driver.
constexpr int KernelNode = 0;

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
  Description(Machine &M, Expr Address, const ir::Type *Type)
      : M(M), Address(Address), Class(Type ? Type->Definition : nullptr) {}
  /// The one that argument \p At points to.
  Description(Machine &M, const Call &C, size_t At)
      : Description(M, C[At], pointeeAt(C, At)) {}

  Expr pointer(llvm::StringRef Name) const {
    return find(Name) ? M.Data.pointerAt(at(Name))
                      : M.Mem.unknown(PointerScalar, Content::Opaque);
  }

  std::optional<Launch> read(llvm::StringRef StreamMember) const {
    const bool Driver = find("gridDimX") != nullptr;
    const Expr Grid = at(Driver ? "gridDimX" : "gridDim"),
               Block = at(Driver ? "blockDimX" : "blockDim");
    if (!Grid.valid() || !Block.valid())
      return std::nullopt;
    const Expr Wide = at("dynamicSmemBytes");
    Launch L{.Syntax = {.IsDriverCall = Driver},
             .Grid = M.Launches.readDim3(Grid),
             .Block = M.Launches.readDim3(Block),
             .SharedBytes = Wide.valid() ? M.Data.read(Wide, SizeScalar)
                                         : M.Data.read(at("sharedMemBytes"),
                                                       UnsignedScalar),
             .Stream = pointer(StreamMember)};
    L.HasUnreadAttributes = !readAttributes(L);
    return L;
  }

private:
  const ir::Member *find(llvm::StringRef Name) const {
    if (!Class)
      return nullptr;
    const auto Found =
        std::ranges::find(Class->Members, Name, &ir::Member::Name);
    return Found == Class->Members.end() ? nullptr : &*Found;
  }

  Expr at(llvm::StringRef Name) const {
    return find(Name) ? Address + find(Name)->Offset : Expr();
  }

  /// False if some attribute may be one that was not read. A graph's node gets
  /// its attributes by later calls.
  bool readAttributes(Launch &L) const {
    if (!find("numAttrs") || !find("attrs"))
      return false;
    const ir::Type *Entry = find("attrs")->Of->Element;
    const Expr Count = M.Data.read(at("numAttrs"), UnsignedScalar);
    if (!Count.constant() || !Entry || !Entry->Definition || !Entry->Bytes)
      return Count.is(0);
    bool AllRead = *Count.constant() <= MaxLaunchAttributes;
    for (Int I = 0; I < std::min<Int>(*Count.constant(), MaxLaunchAttributes);
         ++I) {
      const Expr Attribute = pointer("attrs") + I * *Entry->Bytes;
      const Expr Id =
          M.Data.load(Attribute, *Entry->Definition->Members.front().Of);
      const Expr Value = Attribute + Entry->Definition->Members.back().Offset;
      auto Sets = [&](int Flag) {
        return Id.is(Flag) && !M.Data.read(Value, UnsignedScalar).is(0);
      };
      AllRead &= Id.constant().has_value();
      if (Id.is(ClusterAttribute))
        L.Cluster = M.Launches.readDim3(Value);
      L.Cooperative |= Sets(CooperativeAttribute);
      L.MayStartEarly |= Sets(EarlyStartAttribute);
    }
    return AllRead;
  }

  Machine &M;
  Expr Address;
  const ir::Class *Class;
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

/// The calls that add a node begin alike: its handle, the graph, the nodes that
/// it waits for, and before the last argument their count.
GraphNode addToGraph(Machine &M, const Call &C) {
  constexpr Int MaxEdges = 16;
  GraphNode Added{C[1], M.Data.allocate(Space::Device, {}, C.Site->Where).Base};
  if (const Expr Count = C[C.Values.size() - 2];
      Count.constant() && Range{0, MaxEdges}.contains(Count.range())) {
    Added.After.emplace();
    for (Int I = 0; I < *Count.constant(); ++I)
      Added.After->push_back(
          M.Data.pointerAt(C[2] + I * PointerScalar.bytes()));
  }
  M.Data.write(C[0], PointerScalar, Added.Handle);
  return Added;
}

Expr addEdges(Machine &M, const Call & /*C*/) {
  M.P.HasOtherEdges = true;
  return {};
}

/// It is judged where it is described.
Expr describeNode(Machine &M, const Call &C, const Description &Node) {
  std::optional<Launch> L = Node.read("");
  if (!L)
    return {};
  L->Syntax.IsGraphNode = true;
  if (llvm::StringRef(C.Callee->Name).contains("Add"))
    L->InGraph = addToGraph(M, C);
  return startWithArray(M, C, std::move(*L), Node.pointer("func"),
                        Node.pointer("kernelParams"));
}

Expr describeKernelNode(Machine &M, const Call &C) {
  return describeNode(M, C, Description(M, C, C.Values.size() - 1));
}

/// The last argument has the node's type, and a union of each type's struct.
Expr describeAnyNode(Machine &M, const Call &C) {
  const size_t Last = C.Values.size() - 1;
  const ir::Type *Parameters = pointeeAt(C, Last);
  if (!Parameters || !Parameters->Definition ||
      Parameters->Definition->Members.empty())
    return {};
  const std::vector<ir::Member> &Members = Parameters->Definition->Members;
  const Expr Type = M.Data.load(C[Last], *Members.front().Of);
  if (!Type.range().contains(KernelNode)) {
    M.Launches.noteUnread(*C.Site, /*MayStartKernel=*/false);
    M.Host.add({.Does = HostEvent::RunsUnseen}, C.Site->Where);
    M.Unknown.disturbOperands(C);
    return 0;
  }
  for (const ir::Member &Union : Members)
    if (Type.is(KernelNode) && Union.Of->Definition)
      for (const ir::Member &Each : Union.Of->Definition->Alternatives)
        if (Each.Name == "kernel")
          return describeNode(M, C,
                              Description(M, C[Last] + Union.Offset, Each.Of));
  return {};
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
     describeKernelNode},
    {"{cuda,cu}Graph{AddNode,NodeSetParams,ExecNodeSetParams}",
     describeAnyNode},
    {"{cuda,cu}GraphAddDependencies*", addEdges},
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
