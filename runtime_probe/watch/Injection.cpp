// The library that the CUDA driver loads into a watched program. Callbacks give
// each launch's arguments and status; activity records give its time.

#include "runtime_probe/JsonFile.h"
#include "runtime_probe/SightingLog.h"
#include "runtime_probe/Watch.h"
#include "runtime_probe/watch/Cupti.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"

#include <dlfcn.h>
#include <mutex>
#include <unistd.h>

namespace launchlint::probe {
namespace {

constexpr size_t ActivityBufferBytes = 1 << 20;

struct Watcher {
  void *Cupti = nullptr, *Driver = nullptr;
  std::string Folder;
  pid_t Process = getpid();
  std::mutex Lock;
  SightingLog Log;
};
/// Never destroyed: CUPTI's threads may outlive the static destructors.
Watcher *Self = nullptr;

/// The last error is per thread, and so is what it would tell of.
thread_local llvm::SmallDenseMap<Sighting *, int64_t> Unfetched;
thread_local bool ReachedDriver = false;

/// Calls a C function whose parameters have exactly the arguments' types.
template <typename... Arguments>
bool succeeds(void *Library, const char *Name, Arguments... Values) {
  auto *Function =
      reinterpret_cast<int (*)(Arguments...)>(dlsym(Library, Name));
  return Function && Function(Values...) == 0;
}

void save(bool Complete, std::string Failure = "") {
  llvm::logAllUnhandledErrors(
      writeJson(Self->Folder + "/" + std::to_string(Self->Process) + ".json",
                ProcessLog{Self->Log.all(), Complete, std::move(Failure)}),
      llvm::errs(), "launchlint: ");
}

Geometry geometryOf(const cupti::Dim3 &Grid, const cupti::Dim3 &Block,
                    size_t SharedBytes) {
  return {{Grid[0], Grid[1], Grid[2]},
          {Block[0], Block[1], Block[2]},
          static_cast<int64_t>(SharedBytes)};
}

/// Only the driver can tell an address from two integers side by side.
bool isAddress(uint64_t Word) {
  constexpr int MemoryTypeAttribute = 2;
  unsigned MemoryType = 0;
  return Word > UINT32_MAX && succeeds(Self->Driver, "cuPointerGetAttribute",
                                       &MemoryType, MemoryTypeAttribute, Word);
}

/// Addresses are blanked, or launches with equal sizes would all count as new.
std::string encode(const void *Argument, size_t Size) {
  std::string Bytes(static_cast<const char *>(Argument), Size);
  for (size_t At = 0; At + sizeof(uint64_t) <= Size; At += sizeof(uint64_t))
    if (isAddress(llvm::support::endian::read64le(&Bytes[At])))
      llvm::support::endian::write64le(&Bytes[At], 0);
  return llvm::toHex(Bytes);
}

std::optional<std::vector<std::string>> argumentsOf(void *Kernel,
                                                    void **Arguments) {
  // The driver takes either of two kinds of handle, and does not say which.
  for (const char *Query : {"cuKernelGetParamInfo", "cuFuncGetParamInfo"}) {
    std::vector<std::string> Encoded;
    size_t Offset = 0, Size = 0;
    while (Arguments && succeeds(Self->Driver, Query, Kernel, Encoded.size(),
                                 &Offset, &Size))
      Encoded.push_back(encode(Arguments[Encoded.size()], Size));
    if (!Encoded.empty())
      return Encoded;
  }
  return std::nullopt;
}

void noteLaunch(const cupti::Call &C, const Geometry &Config,
                const std::optional<std::vector<std::string>> &Arguments) {
  const std::scoped_lock Guard(Self->Lock);
  Sighting &Record = Self->Log.recordFor(C.Kernel ? C.Kernel : "", Config,
                                         Arguments, *C.Status);
  ++Record.Count;
  if (*C.Status == 0)
    return;
  ++Unfetched[&Record];
  // A program may well abort next.
  if (Record.Count == 1)
    save(/*Complete=*/false);
}

void noteFetch() {
  const std::scoped_lock Guard(Self->Lock);
  bool News = false;
  for (auto [Record, Count] : Unfetched) {
    News |= Record->Fetched == 0;
    Record->Fetched += Count;
  }
  Unfetched.clear();
  if (News)
    save(/*Complete=*/false);
}

void onDriverCall(unsigned Id, const cupti::Call &C) {
  ReachedDriver = true;
  if (llvm::is_contained(cupti::DriverLaunchesEx, Id)) {
    const auto &P = *static_cast<const cupti::LaunchEx *>(C.Parameters);
    if (P.Config)
      noteLaunch(
          C, geometryOf(P.Config->Grid, P.Config->Block, P.Config->SharedBytes),
          argumentsOf(P.Kernel, P.Arguments));
    return;
  }
  const auto &P = *static_cast<const cupti::DriverLaunch *>(C.Parameters);
  noteLaunch(C, geometryOf(P.Grid, P.Block, P.SharedBytes),
             argumentsOf(P.Kernel, P.Arguments));
}

/// For a launch that the runtime rejects without asking the driver.
void onRuntimeRejection(unsigned Id, const cupti::Call &C) {
  if (llvm::is_contained(cupti::RuntimeLaunchesEx, Id)) {
    if (const cupti::LaunchConfig *Config =
            static_cast<const cupti::LaunchEx *>(C.Parameters)->Config)
      noteLaunch(C,
                 geometryOf(Config->Grid, Config->Block, Config->SharedBytes),
                 std::nullopt);
  } else if (C.Parameters) {
    const auto &P = *static_cast<const cupti::RuntimeLaunch *>(C.Parameters);
    noteLaunch(C, geometryOf(P.Grid, P.Block, P.SharedBytes), std::nullopt);
  }
}

void onCall(void * /*User*/, int Domain, unsigned Id, const cupti::Call *C) {
  if (C->Site == cupti::OnEntry)
    ReachedDriver = false;
  else if (Domain == cupti::DriverDomain)
    onDriverCall(Id, *C);
  else if (*C->Status != 0 && llvm::is_contained(cupti::LastErrorCalls, Id))
    noteFetch();
  else if (*C->Status != 0 && !ReachedDriver)
    onRuntimeRejection(Id, *C);
}

void lendBuffer(uint8_t **Buffer, size_t *Size, size_t *MostRecords) {
  *Buffer = new uint8_t[ActivityBufferBytes];
  *Size = ActivityBufferBytes;
  *MostRecords = 0;
}

void takeBuffer(void * /*Context*/, uint32_t /*Stream*/, uint8_t *Buffer,
                size_t /*Size*/, size_t Filled) {
  const std::unique_ptr<uint8_t[]> Owned(Buffer); // NOLINT(*-avoid-c-arrays)
  const cupti::KernelActivity *Ran = nullptr;
  while (succeeds(Self->Cupti, "cuptiActivityGetNextRecord", Buffer, Filled,
                  &Ran)) {
    if (Ran->Kind != cupti::ConcurrentKernelActivity || Ran->End <= Ran->Start)
      continue;
    const std::scoped_lock Guard(Self->Lock);
    Sighting &Record = Self->Log.recordFor(
        Ran->Kernel ? Ran->Kernel : "",
        geometryOf(Ran->Grid, Ran->Block, Ran->DynamicSharedBytes),
        std::nullopt, 0);
    ++Record.Timed;
    Record.Nanoseconds += static_cast<int64_t>(Ran->End - Ran->Start);
  }
}

void finish() {
  // A forked child inherits this handler, but none of the launches.
  if (getpid() != Self->Process)
    return;
  succeeds(Self->Cupti, "cuptiActivityFlushAll", /*Forced=*/1U);
  const std::scoped_lock Guard(Self->Lock);
  save(/*Complete=*/true);
}

bool subscribe() {
  void *Subscriber = nullptr;
  if (!succeeds(Self->Cupti, "cuptiSubscribe", &Subscriber, &onCall, Self))
    return false;
  // An older CUPTI refuses the identifiers of calls that it does not have.
  auto Enable = [&](int Domain, const auto &...Lists) {
    for (unsigned Id : llvm::concat<const unsigned>(Lists...))
      succeeds(Self->Cupti, "cuptiEnableCallback", 1U, Subscriber, Domain, Id);
  };
  Enable(cupti::DriverDomain, cupti::DriverLaunches, cupti::DriverLaunchesEx);
  Enable(cupti::RuntimeDomain, cupti::RuntimeLaunches, cupti::RuntimeLaunchesEx,
         cupti::LastErrorCalls);
  return succeeds(Self->Cupti, "cuptiActivityRegisterCallbacks", &lendBuffer,
                  &takeBuffer) &&
         succeeds(Self->Cupti, "cuptiActivityEnable",
                  cupti::ConcurrentKernelActivity);
}

void start(const char *Cupti, const char *Folder) {
  Self = new Watcher{.Cupti = dlopen(Cupti, RTLD_NOW), .Folder = Folder};
  if (!Self->Cupti) {
    save(/*Complete=*/false, dlerror());
    return;
  }
  Self->Driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!subscribe()) {
    save(/*Complete=*/false, "CUPTI is in use or does not support this GPU");
    return;
  }
  save(/*Complete=*/false);
  std::atexit(finish);
}

} // namespace
} // namespace launchlint::probe

// The driver looks for this name.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int InitializeInjection() {
  using namespace launchlint::probe;
  const char *Cupti = std::getenv(CuptiVariable);
  const char *Folder = std::getenv(FolderVariable);
  if (Cupti && Folder && !Self)
    start(Cupti, Folder);
  return 1;
}
