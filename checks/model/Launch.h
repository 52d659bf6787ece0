// A launch in one calling context, and the host program around it.
#pragma once

#include "model/Kernel.h"

#include "model/Verdict.h"
#include <deque>

namespace launchlint {

using Dim3 = std::array<Expr, 3>;
inline Expr volume(const Dim3 &D) { return D[0] * D[1] * D[2]; }
inline const char *axisName(unsigned Axis) {
  return std::array{"x", "y", "z"}[Axis];
}

/// One scalar within a kernel argument.
struct Field {
  std::string Name;
  unsigned Offset = 0, Bytes = 0;
  Element Type = Element::Integer;
  Expr Value;
};

struct Argument {
  unsigned Bytes = 0;
  std::vector<Field> Fields;
};

/// An entry of a `void *[]` that is not what the kernel takes there.
struct ArgumentMismatch {
  std::string Problem;
  Span Where;
  /// The parameter, and the bytes given for it, if it is a matter of its type.
  std::optional<size_t> Parameter;
  Field Given;
  /// The kernel reads the low half of a wider integer, or ignores the entry.
  bool IsHarmless = false;
};

/// What has happened to a buffer by the time of a launch.
struct BufferState {
  const Buffer *Target = nullptr;
  Expr Freed, Registered;
  /// One of the two depends on a test that is not followed.
  bool IsPresumed = false;
};

/// A tensor's 64-bit count that the host cuts to fit a table in an argument.
struct NarrowedSize {
  Expr Value; ///< The conversion.
  Expr Condition;
  Span Where;
};

/// Where the parts of a launch were written. Omitted parts have no span.
struct LaunchSyntax {
  Span Whole, Grid, Block, SharedBytes, Stream;
  /// Set if the launch is a statement of its own; ends after the ';'.
  Span Statement;
  Span Function;        ///< The function around it.
  bool InBlock = false; ///< Not the lone body of an if or a loop.
  bool IsApiCall = false, OmitsStream = false;
  bool IsDriverCall = false; ///< Only its own result tells its status.
  bool TakesArray = false;   ///< Of the addresses of its arguments.
  bool IsInPython = false;
  bool IsGraphNode = false; ///< It runs when its graph is launched.
};

/// A path on which a launch's status is never looked at.
struct UncheckedPath {
  Expr Condition;
  Span Exit;
  Span Discarded;    ///< A call that fetched the status and dropped it.
  Span Synchronized; ///< A synchronize that may have been meant as the check.
};

/// Which of an entry point's inputs may serve as evidence.
enum class Expectation : uint8_t {
  AnyInput,
  /// A program whose own sizes were not followed gives no sign of extreme ones.
  OrdinaryInput,
  NoInput, ///< No call in the whole program comes this way.
};

/// A launch's place in a graph. Nodes and graphs go by their handles.
struct GraphNode {
  Expr Graph, Handle;
  /// The nodes that it waits for; none if they are not followed.
  std::optional<std::vector<Expr>> After;
};

struct Launch {
  unsigned Site =
      0; ///< The same for every context of one launch in the source.
  unsigned Call = 0; ///< The same for launches made by one call of a function.
  size_t Event = 0;  ///< Its place in Program::Events.
  LaunchSyntax Syntax;
  std::string KernelName;
  std::optional<Int> MaxThreads; ///< From __launch_bounds__.
  Expr Condition;                ///< Holds when the host gets here.
  Dim3 Grid, Block;
  Expr SharedBytes;
  /// The dynamic shared memory that the kernel has been allowed; 0 if no more
  /// than the default.
  Expr SharedOptIn;
  /// The same, if it was certainly set for this very kernel; else 0.
  Expr OwnOptIn = 0;
  /// The call that opts in stands under a test that is not followed.
  bool OptInIsPresumed = false;
  std::optional<Dim3> Cluster; ///< In blocks.
  bool AllowsLargeClusters = false;
  Expr Stream;
  std::optional<GraphNode> InGraph;
  bool Cooperative = false;
  /// It may start before the kernel ahead of it in its stream has ended.
  bool MayStartEarly = false;
  /// It may have any attribute, such as a cluster or being cooperative.
  bool HasUnreadAttributes = false;
  bool FromDevice = false; ///< Made by a kernel.
  /// Which of several kernels it starts was not followed.
  bool IsOneOfSeveral = false;
  Dim3 ThreadIdx, BlockIdx;
  std::vector<Argument> Arguments;
  /// None unless the arguments come in an array whose entries are all known.
  std::optional<std::vector<ArgumentMismatch>> Mismatches;
  std::vector<NarrowedSize> NarrowedSizes;
  std::vector<BufferState> Buffers;
  std::optional<Kernel> Body; ///< None if the kernel cannot be known.
  std::vector<UncheckedPath> Unchecked;
  /// Why some path counts as checked though no check was seen on it.
  std::optional<Caveat> CheckCaveat;
  /// The innermost host loop around it.
  std::optional<Loop> HostLoop;
  /// A stream that the launching function has at hand, as it would spell it.
  std::string StreamInScope;
  /// Why the model of this launch is incomplete; empty if it is not.
  std::string Gap;
  /// The kernel was left out because enough other contexts have modelled it.
  bool Sampled = false;
  /// The entry point has callers, but what they pass could not be followed.
  bool CallersUnknown = false;
  Expectation Expects = Expectation::AnyInput;
  /// The integers that the launching function can name at the launch.
  std::vector<std::pair<std::string, Expr>> InScope;

  /// The grid, the block, the shared bytes and the integer arguments.
  std::vector<Expr> numbers() const;
  /// The kernel's name without template arguments.
  llvm::StringRef templateName() const {
    return llvm::StringRef(KernelName).split('<').first;
  }
  bool isGiven(const Buffer *Target) const;
  /// Holds for the threads that it starts, on the axes in \p Indices.
  Expr started(Kinds Indices = kind::Index) const;
};

/// Integers that have been stored: one for each value of the counters and
/// indices in the offset for which the guard holds.
struct Filled {
  Expr Offset, Guard, Value;
  int64_t Bytes = 0;
};

/// What a copy or a memset of the CUDA runtime moves.
struct Transfer {
  enum Direction : uint8_t {
    HostToHost,
    HostToDevice,
    DeviceToHost,
    DeviceToDevice,
    Inferred,
  };

  Expr Bytes, TargetOffset, SourceOffset;
  Direction Way = Inferred;
  Span SizeSpelling, WaySpelling;
  /// Holds if the target, or the source, has been freed.
  Expr TargetFreed = 0, SourceFreed = 0;
  /// What the source is known to hold, the latest store first.
  std::vector<Filled> Holds = {};
  Expr FillByte = {}; ///< Of a memset.
};

/// What a 2D copy moves; a copy to or from a symbol has one row.
struct RowTransfer {
  struct Side {
    Expr Offset, Pitch;
  };

  Expr RowBytes, Rows;
  Side Target, Source;
  Span WidthSpelling;
};

/// Something else that the host does, in program order.
struct HostEvent {
  enum Action : uint8_t {
    Launches,
    LaunchesGraph,
    Allocates, ///< Target holds nothing yet.
    Frees,
    Registers, ///< Pins the host memory of Target.
    Copies,
    Fills,
    Accesses,
    Overwrites, ///< Changes Target in a way that is not modelled.
    Enqueues,   ///< Library work on Stream.
    /// Code that is not followed, which may write or wait for anything.
    RunsUnseen,
    Synchronizes, ///< With Stream, with Marker, or else with the whole device.
    Records,      ///< Marker on Stream.
    Awaits,       ///< Stream waits for Marker.
    BeginsCapture,
    EndsCapture,
  };

  Action Does = Launches;
  Span Where = {};
  Expr Condition = {};
  size_t Index = 0; ///< Into Program::Launches or Program::HostAccesses.
  const Buffer *Target = nullptr, *Source = nullptr;
  Expr Stream = {}; ///< None for what the host does itself.
  std::string StreamName = {};
  Expr Marker = {};    ///< A cudaEvent_t.
  bool Blocks = false; ///< The host waits until it is done.
  std::optional<Transfer> Moves = {};
  std::optional<RowTransfer> MovesRows = {};
  /// The name of a copy or memset whose sizes are not modelled.
  std::string UnknownTransfer = {};
  /// It may return before the work is done, as cudaStreamQuery does.
  bool MayNotWait = false;
  bool IsInLoop = false;
  /// For work that names no stream: a stream at hand, and the last argument if
  /// one could follow it.
  bool OmitsStream = false;
  std::string StreamInScope = {};
  Span LastArgument = {};
};

/// Everything that follows from calling one entry point.
struct Program {
  /// Then no caller looks at a result afterwards.
  bool StartsAtMain = false;
  /// Edges are added to a graph apart from its nodes.
  bool HasOtherEdges = false;
  /// What cudaDeviceSetLimit has set; none if nothing was seen to.
  Expr PendingLaunchLimit;
  /// The integers that the host's functions return after they have launched.
  std::vector<Expr> Returned;
  std::deque<Buffer> Buffers;
  std::deque<Launch> Launches;
  std::vector<Access> HostAccesses;
  std::vector<HostEvent> Events;
  /// For each stream seen being created, whether the default one waits for it.
  llvm::DenseMap<Expr, bool> IsBlockingStream;
  llvm::DenseMap<Expr, std::string> HostNames;
  /// Where the host tests each condition.
  llvm::DenseMap<Expr, Span> Tests;
  /// The pointers from elsewhere that the host reads through, and when.
  llvm::DenseMap<Expr, Expr> Dereferenced;
  /// Per launch, where the arithmetic in its model was written.
  llvm::DenseMap<std::pair<const Launch *, Expr>, Spelling> Spellings;
  /// The macro or function that the file passes CUDA statuses to.
  std::string ErrorHandler;
  /// The macro that the file states conditions with.
  std::string AssertionMacro;
};

} // namespace launchlint
