// What one launch may be given: which inputs reach it, what each is for, how
// large the project shows them to get, and the values to try. The solver, the
// simulator and the probe all take their inputs from here.
#pragma once

#include "model/Finding.h"
#include "model/Launch.h"
#include "solve/Search.h"

namespace launchlint {

namespace kind {
/// What a scenario gives values to.
inline constexpr Kinds OfHost =
    Input | Hardware | HostCounter | Address | Opaque;
} // namespace kind

/// Beyond this, one input is huge unless the source itself asks for more.
inline constexpr Int LargestOrdinary = 1 << 24;

/// The largest ordinary size that stands beside others, as an image's height
/// does.
inline constexpr Int LargestSide = 8192;

/// How one axis of the grid was derived from a problem size.
struct GridAxis {
  Expr Extent;   ///< The size that was divided.
  Expr PerBlock; ///< What it was divided by.
  Expr Quotient; ///< The division itself.
  /// The blocks cover the extent.
  bool RoundsUp = false;
  /// Written as n / b + 1, which also rounds n + 1 up.
  bool MayIncludeEnd = false;
};

class Contract {
public:
  explicit Contract(const Launch &L);

  const Launch &launch() const { return L; }
  Budget &budget() { return Work; }
  /// Holds when the host gets to the launch and the kernel's assertions pass.
  Expr reached() const { return Reached; }

  /// Readable values for all the inputs that reach the launch. They differ in
  /// size, order and divisibility; with no inputs there is one.
  llvm::ArrayRef<Assignment> scenarios() const { return Scenarios; }
  /// The same, with made-up values for the unknown sizes too.
  llvm::ArrayRef<Assignment> fullScenarios() const { return Full; }
  /// Scenarios with as many elements as overflow 32 bits or fill a device.
  llvm::ArrayRef<Assignment> hugeScenarios();
  /// Those with the project's own defaults, and at its own limits, if these fix
  /// all the sizes in \p Value.
  std::vector<Assignment> shownScenarios(Expr Value);
  /// The code computes one of the 32-bit products in \p Value, or one like it,
  /// in 64 bits too.
  bool expectsBeyond32Bits(Expr Value);
  /// One scenario, with inputs near \p Size, that also meets \p Condition.
  std::optional<Assignment> scenarioNear(Int Size, Expr Condition = 1);
  /// A full scenario with each input near the size that \p SizeOf gives it.
  /// With \p KeepsWay, what bears only on the way there may stay as it was.
  std::optional<Assignment> scenarioOf(llvm::function_ref<Int(Expr)> SizeOf,
                                       Expr Condition, bool KeepsWay = false);
  /// A full scenario that keeps the host's values in \p Given.
  std::optional<Assignment> scenarioWith(const Assignment &Given);
  Assignment withoutUnknownSizes(const Assignment &Scenario) const;
  /// Neither a scenario nor a proof that there is none was found.
  bool unexplored() const { return Unexplored; }
  bool hasInputs() const { return !inputsOf(Modelled).empty(); }
  /// False if what the kernel accesses depends on a value that the host does
  /// not show.
  bool knowsIndices() const;
  /// The opaque values that leave the grid or the block unknown.
  const ExprSet &unknownSizes() const { return UnknownSizes; }
  /// The same for every thread: the host has it before the launch.
  bool isOfHost(Expr Sym) const { return Symbols.contains(Sym); }

  /// Inputs within \p Allowed that reach the launch and make \p Fault hold,
  /// with data that fits a device.
  std::optional<Assignment> findInputs(Expr Fault, Range Allowed);
  /// A scenario and a thread of the launch for which \p Fault holds.
  std::optional<Assignment> findThread(Expr Fault);
  std::optional<Assignment> findThreadIn(const Assignment &Scenario, Expr Fault,
                                         Chooser Choose = preferLow);

  Expr started(Kinds Indices = kind::Index) const { return L.started(Indices); }
  /// Holds when the GPU accepts the grid and block.
  Expr legal() const;

  /// True in every scenario. That serves to recognise a formula, and proves
  /// nothing.
  bool always(Expr Condition) const;
  bool alwaysEqual(Expr A, Expr B) const;

  /// The conditions that decide how far the host's loops in \p Value count.
  Expr hostLoopBounds(Expr Value) const;
  /// The inputs and unknown sizes in \p Value.
  ExprSet sizesIn(Expr Value) const;
  /// The inputs that the grid and block are computed from.
  const ExprSet &shapeInputs() const { return ShapeInputs; }
  /// The inputs that set the grid, the block or the shared bytes, and are the
  /// size of no data.
  const ExprSet &configuration() const { return Configuration; }
  /// Whether the guard limits these indices by the same inputs that size the
  /// launch. Otherwise the caller may be bound to keep the two in step.
  bool boundsFollowShape(Expr Guard, Kinds Indices) const;
  /// Whether the kernel is given this value as an argument.
  bool isPassed(Expr Value) const;
  const std::optional<GridAxis> &axis(unsigned Axis) const {
    return Axes[Axis];
  }

private:
  /// How far to go for values that reach the launch.
  enum class Effort : uint8_t {
    /// What bears only on the way there stays as in the first scenario.
    SameWay,
    Ranges,
    Z3,
  };

  void classifyInputs();
  void findConfiguration(llvm::ArrayRef<Expr> Passed);
  void chooseScenarios();
  void addPatterns();
  void addScenario(Assignment Values);
  void addDefaults();
  bool isCutProduct(Expr Step) const;
  void addSecondPart();
  void addTableEntries();
  void confirmRounding(GridAxis &Axis, Expr Blocks);
  std::optional<Assignment> hugeScenario(double Elements, Expr Only);
  Expr fitsImage() const;
  Expr legalWherePossible() const;
  std::optional<Assignment> reach(Expr Condition, Chooser Choose,
                                  Effort Spent = Effort::Z3);
  std::optional<Assignment> scenario(llvm::function_ref<Int(size_t)> SizeOf,
                                     Expr Condition = 1);
  Choice ordinary(Expr Sym, Int Size) const;
  Int usualSide(Expr Input) const;
  unsigned degree() const;
  /// The size of each input at which the data has about this many elements.
  Int sideFor(double Elements) const;

  const Launch &L;
  Budget Work;
  ExprList Modelled; ///< Every expression in the launch's model.
  ExprSet Symbols, ShapeInputs, Configuration, UnknownSizes;
  /// Those that are in the path's conditions and nowhere in the launch.
  ExprSet OnlyOnTheWay;
  /// Opaque values that only decide a branch on the host.
  ExprSet Switches;
  Expr Reached;
  std::vector<Assignment> Scenarios, Full;
  std::optional<Assignment> Defaults;
  std::optional<ExprSet> Widened;
  std::optional<std::vector<Assignment>> Huge;
  std::array<std::optional<GridAxis>, 3> Axes;
  bool Unexplored = false;
};

/// Splits conditions into groups that share no symbol.
std::vector<Expr> independentGroups(Expr Condition);

/// Recognises, by value, every way of dividing a size into blocks.
std::optional<GridAxis> findGridAxis(Expr Blocks, const Contract &A);

} // namespace launchlint
