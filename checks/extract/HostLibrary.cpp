// The CUDA runtime and the C library, as host code calls them. Every call is
// taken to succeed: a path on which one failed is no evidence about a launch.

#include "extract/Evaluator.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace launchlint {
namespace {

/// What cudaMallocPitch rounds rows up to on current devices.
constexpr int PitchAlignment = 512;
constexpr int MaxDynamicSharedMemoryAttribute = 8;

bool isAnyOf(llvm::StringRef Name,
             std::initializer_list<llvm::StringRef> Names) {
  return llvm::is_contained(Names, Name);
}

} // namespace

Buffer &Evaluator::allocate(Space Where, Expr Bytes, const Syntax *Site) {
  // A kernel that launches others allocates from the device's heap.
  if (startsOnDevice())
    Where = Space::Device;
  Buffer &New = Mem.create("", Where, Content::Undefined, Bytes);
  New.Origin = U.Sources.span(Site);
  return New;
}

void Evaluator::release(Expr Pointer) {
  for (const PointerTarget &T : targetsOf(Pointer))
    if (T.Target && !Running)
      Now.setFact(*T.Target, Fact::Freed,
                  Now.fact(*T.Target, Fact::Freed) || T.When);
}

Expr Evaluator::callMemoryApi(const Call &C) {
  const llvm::StringRef Name = C.Name;
  auto Give = [&](Buffer &New) {
    if (!C.Arguments.empty())
      New.Name = llvm::StringRef(U.Sources.shortText(
                                     C.Arguments.front()->IgnoreParenCasts()))
                     .ltrim("&* ");
    write(C[0], PointerScalar, New.Base);
    return Expr(0);
  };
  auto Pitched = [&](Expr Width, Expr Rows) -> Buffer & {
    Expr Pitch = label("pitch", (Width + (PitchAlignment - 1)) /
                                    PitchAlignment * PitchAlignment);
    Buffer &New = allocate(Space::Device, Pitch * Rows, C.Site);
    New.Pitch = Pitch;
    New.RowBytes = Width;
    return New;
  };
  auto SizeAt = [&](Expr Address) {
    return read(Address, SizeScalar, [] { return std::string(); });
  };

  if (std::optional<Space> Where =
          llvm::StringSwitch<std::optional<Space>>(Name)
              .Cases(
                  {"cudaMalloc", "cudaMallocAsync", "cudaMallocFromPoolAsync"},
                  Space::Device)
              .Case("cudaMallocManaged", Space::Managed)
              .Cases({"cudaMallocHost", "cudaHostAlloc"}, Space::Pinned)
              .Default(std::nullopt))
    return Give(allocate(*Where, C[1], C.Site));
  if (Name == "cudaMallocPitch") {
    Buffer &New = Pitched(C[2], C[3]);
    write(C[1], SizeScalar, New.Pitch);
    return Give(New);
  }
  if (Name == "cudaMalloc3D") {
    Buffer &New = Pitched(SizeAt(C[1]), SizeAt(C[1] + 8) * SizeAt(C[1] + 16));
    write(C[0] + 8, SizeScalar, New.Pitch);
    write(C[0] + 16, SizeScalar, New.RowBytes);
    write(C[0] + 24, SizeScalar, SizeAt(C[1] + 8));
    return Give(New);
  }
  if (isAnyOf(Name, {"malloc", "calloc", "aligned_alloc"}))
    return allocate(Space::HostHeap,
                    Name == "malloc"   ? C[0]
                    : Name == "calloc" ? C[0] * C[1]
                                       : C[1],
                    C.Site)
        .Base;
  if (isAnyOf(Name, {"cudaFree", "cudaFreeAsync", "cudaFreeHost", "free"})) {
    release(C[0]);
    return 0;
  }
  if (isAnyOf(Name,
              {"cudaHostRegister", "cudaMemPrefetchAsync", "cudaMemAdvise"})) {
    for (const PointerTarget &T : targetsOf(C[0]))
      if (T.Target)
        Now.setFact(*T.Target, Fact::Registered, 1);
    return 0;
  }
  if (Name == "cudaHostGetDevicePointer") {
    write(C[0], PointerScalar, C[1]);
    return 0;
  }

  // A 2D copy names the pitch of memory that was allocated out of sight.
  const bool Rows = Name.starts_with("cudaMemcpy2D") && !Name.contains("Array");
  if (Rows || Name.starts_with("cudaMemset2D"))
    for (unsigned I = 0; I < (Rows ? 4U : 2U); I += 2)
      if (const Buffer *Target = soleTarget(C[I]);
          Target && Target->Where == Space::Unknown && !Target->Pitch.valid() &&
          C[I + 1].bare().op() == Op::Symbol) {
        Mem.object(Target->Id).Pitch = C[I + 1];
        Mem.object(Target->Id).RowBytes = C[Rows ? 4 : 3];
      }
  if (Rows || isAnyOf(Name, {"cudaMemcpy", "cudaMemcpyAsync", "memcpy"})) {
    addEvent({.Does = HostEvent::Copies,
              .Target = soleTarget(C[0]),
              .Source = soleTarget(C[Rows ? 2 : 1])},
             C.Site);
    if (const Buffer *Target = soleTarget(C[0]);
        !Target || Mem.contentOf(Now, *Target) != Content::Input)
      forget(C[0]);
    return Name == "memcpy" ? C[0] : 0;
  }
  return {};
}

Expr Evaluator::callStreamApi(const Call &C) {
  const llvm::StringRef Name = C.Name;
  const auto *Stream = llvm::find_if(C.Arguments, [](const Syntax *Argument) {
    return isStream(Argument->getType());
  });
  HostEvent Event;
  if (Stream != C.Arguments.end()) {
    Event.Stream = C[Stream - C.Arguments.begin()];
    Event.StreamName = U.Sources.shortText(*Stream);
  }
  if (Name.starts_with("cuda") &&
      (Name.ends_with("Synchronize") || Name == "cudaStreamWaitEvent" ||
       Name == "cudaMemcpy")) {
    Event.Does = HostEvent::Synchronizes;
    if (Name == "cudaMemcpy")
      Event.Stream = 0;
    if (Recording && Name.ends_with("Synchronize"))
      for (PendingStatus &Status : Pending)
        if (!Status.Synchronized.valid())
          Status.Synchronized = U.Sources.span(C.Site);
  } else if (Name == "cudaEventRecord" && C[1].is(0) &&
             OnlyBlockingStreams == true) {
    Event.Does = HostEvent::Synchronizes; // The usual way to join such streams.
  } else if (Name.starts_with("cudaStreamBeginCapture")) {
    Event.Does = HostEvent::BeginsCapture;
  } else if (Name == "cudaStreamEndCapture") {
    Event.Does = HostEvent::EndsCapture;
  } else if (Event.Stream.valid() && Name.starts_with("cudaMem")) {
    Event.Does = HostEvent::Enqueues;
    Event.Target = soleTarget(C[0]);
    Event.Source = soleTarget(C[Name.contains("2D") ? 2 : 1]);
  } else if (Name.starts_with("cudaStreamCreate")) {
    OnlyBlockingStreams =
        OnlyBlockingStreams != false && (C.Values.size() == 1 || C[1].is(0));
    write(C[0], PointerScalar, allocate(Space::Device, {}, C.Site).Base);
    return 0;
  } else {
    return {};
  }
  addEvent(std::move(Event), C.Site);
  return {};
}

Expr Evaluator::callHostLibrary(const Call &C) {
  const llvm::StringRef Name = C.Name;
  if (isLaunchFunction(Name))
    return callLaunchApi(C);
  if (fetchesLastError(Name))
    return fetchStatus(C.Site, Name == "cudaGetLastError");
  if (isAnyOf(Name, {"exit", "_exit", "quick_exit", "_Exit"})) {
    useStatus(C[0]);
    if (C[0].range().contains(0))
      finishPath(U.Sources.span(C.Site));
    abortPath();
    return 0;
  }
  if (Name == "cudaFuncSetAttribute" &&
      C[1].is(MaxDynamicSharedMemoryAttribute)) {
    for (const PointerTarget &T : targetsOf(C[0]))
      Now.setFact(functionAt(T.Target) ? *T.Target : *Null, Fact::SharedOptIn,
                  C[2]);
    return 0;
  }
  if (Name == "__builtin_assume") {
    Now.assume(isTrue(C[0]));
    return 0;
  }
  // Text that the user typed, or a file that the user chose.
  if (isAnyOf(Name, {"atoi", "atol", "atoll", "strtol", "strtoul", "strtoll",
                     "strtoull", "stoi", "stol", "stoul", "stoll", "stoull"})) {
    // The same text gives the same number.
    const Buffer *Text = soleTarget(C[0]);
    const std::vector<const void *> Key{
        C.Callee, C[0].node(),
        Text ? Now.fact(*Text, Fact::Epoch).node() : nullptr};
    const bool Unchanging =
        Text && Text->Where == Space::Unknown && C.Values.size() == 1;
    if (auto Known = PureResults.find(Key);
        Unchanging && Known != PureResults.end())
      return Known->second;
    Expr Number = PureResults[Key] = unknownResult(C.Site, Content::Input);
    if (Number.op() == Op::Symbol)
      Number.node()->Sym->Name.clear(); // Better known by its variable.
    return Number;
  }
  const bool Extracts =
      C.Callee->getOverloadedOperator() == OO_GreaterGreater &&
      C.This.valid() && C.Site->isGLValue();
  if (Extracts || isAnyOf(Name, {"scanf", "fscanf", "sscanf", "fread"})) {
    for (auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
      if (Argument->isGLValue() ||
          (Argument->getType()->isPointerType() &&
           !Argument->getType()->getPointeeType().isConstQualified()))
        forget(Value, Content::Input);
    return Extracts ? C.This : unknownResult(C.Site);
  }
  if (Name == "swap" && C.Values.size() == 2 && C.Arguments[0]->isGLValue()) {
    const QualType Type = C.Arguments[0]->getType();
    Expr First = load(C[0], Type, nullptr);
    store(C[0], Type, load(C[1], Type, nullptr), nullptr);
    store(C[1], Type, First, nullptr);
    return 0;
  }
  for (auto Model : {&Evaluator::callStreamApi, &Evaluator::callMemoryApi,
                     &Evaluator::callDeviceQuery, &Evaluator::callIterator,
                     &Evaluator::callContainer, &Evaluator::callMaker})
    if (Expr Result = (this->*Model)(C); Result.valid())
      return Result;
  return {};
}

} // namespace launchlint
