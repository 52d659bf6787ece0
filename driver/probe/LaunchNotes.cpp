#include "probe/LaunchNotes.h"

#include "runtime_probe/Watch.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace launchlint {
namespace {

/// A site may be launched in hundreds of shapes; the JSON has them all.
constexpr size_t MostShapesListed = 5;

json::Object &factsOf(LaunchRow &Row) {
  if (!Row.Probe)
    Row.Probe = json::Object{{"summary", json::Array()}};
  return *Row.Probe;
}

void say(LaunchRow &Row, std::string Line) {
  factsOf(Row).getArray("summary")->push_back(std::move(Line));
}

std::set<int64_t> positionsOf(ArrayRef<LaunchRow> Rows,
                              const LaunchRow *Except = nullptr) {
  std::set<int64_t> Positions;
  for (const LaunchRow &Row : Rows)
    if (&Row != Except)
      for (const LaunchPlan &Plan : Row.Plans)
        Positions.insert(Plan.Seen.begin(), Plan.Seen.end());
  return Positions;
}

/// Whether another site could have made some of the same launches.
bool isShared(const LaunchRow &Row, ArrayRef<LaunchRow> All,
              ArrayRef<Sighting> Seen) {
  const std::set<int64_t> Others = positionsOf(All, &Row);
  return any_of(positionsOf(Row), [&](int64_t Position) {
    return Seen[Position].Count > 0 && Others.contains(Position);
  });
}

/// Rejected launches come first, then the most frequent.
std::vector<Sighting> sightingsOf(const LaunchRow &Row,
                                  ArrayRef<Sighting> Seen) {
  std::vector<Sighting> Own;
  for (int64_t Position : positionsOf(Row))
    Own.push_back(Seen[Position]);
  Own = probe::withoutArguments(Own);
  erase_if(Own, [](const Sighting &Each) { return Each.Count == 0; });
  sort(Own, [](const Sighting &A, const Sighting &B) {
    return std::tie(B.Status, B.Count, A.Config, A.Kernel) <
           std::tie(A.Status, A.Count, B.Config, B.Kernel);
  });
  return Own;
}

std::string describe(const Sighting &Each) {
  std::string Text = formatv(
      "{0} {1} {2}", Each.Config ? Each.Config->str() : "in further shapes,",
      Each.Status == 0 ? "ran" : "was rejected",
      Each.Count == 1 ? "once" : std::to_string(Each.Count) + " times");
  if (Each.Status != 0)
    Text += " with " + probe::launchErrorName(Each.Status);
  if (Each.Status != 0 && Each.Fetched == 0)
    Text += ", and the program never read the last error";
  if (Each.Timed > 0)
    Text += formatv(", taking {0:F1} us on average",
                    1e-3 * Each.Nanoseconds / Each.Timed);
  return Text;
}

} // namespace

void noteResources(LaunchRow &Row, const CompiledKernel &Kernel) {
  factsOf(Row)["registers"] = Kernel.Registers;
  factsOf(Row)["spilledBytes"] = Kernel.SpilledBytes;
  if (Kernel.SpilledBytes > 0)
    say(Row, formatv("'{0}' uses {1} registers and spills {2} bytes a thread",
                     Row.Kernel, Kernel.Registers, Kernel.SpilledBytes));
}

void noteSweep(LaunchRow &Row,
               Expected<std::vector<probe::SweepPoint>> Points) {
  if (!Points) {
    say(Row, formatv("no sweep of '{0}': {1}", Row.Kernel,
                     toString(Points.takeError())));
    return;
  }
  factsOf(Row)["sweep"] = *Points;
  const auto Fastest =
      std::ranges::min_element(*Points, {}, &probe::SweepPoint::Milliseconds);
  for (const probe::SweepPoint &Point : *Points)
    say(Row,
        formatv(
            "{0,4} threads: {1:F3} ms (spread {2:P1}, occupancy {3}%){4}{5}{6}",
            Point.Config.Block.volume(), Point.Milliseconds, Point.Spread,
            Point.Occupancy, Point.AsWritten ? ", as written" : "",
            Point.Suggested ? ", the occupancy API's choice" : "",
            &Point == &*Fastest ? ", fastest" : ""));
}

void noteSightings(LaunchRow &Row, ArrayRef<LaunchRow> All,
                   ArrayRef<Sighting> Seen) {
  const std::vector<Sighting> Own = sightingsOf(Row, Seen);
  if (Own.empty())
    return;
  const bool Shared = isShared(Row, All, Seen);
  factsOf(Row)["observed"] = Own;
  factsOf(Row)["ambiguous"] = Shared;
  for (const Sighting &Each : ArrayRef(Own).take_front(MostShapesListed))
    say(Row, formatv("'{0}' {1}{2}", Row.Kernel, describe(Each),
                     Shared ? " (here or at a launch like it)" : ""));
  if (Own.size() > MostShapesListed)
    say(Row, formatv("'{0}' was launched in {1} more shapes", Row.Kernel,
                     Own.size() - MostShapesListed));
}

std::optional<probe::Verdict> ignoredRejection(const LaunchRow &Row,
                                               ArrayRef<LaunchRow> All,
                                               ArrayRef<Sighting> Seen) {
  for (const Sighting &Each : sightingsOf(Row, Seen))
    if (Each.Status != 0 && Each.Fetched == 0 && !isShared(Row, All, Seen))
      return probe::Verdict{.Is = probe::Answer::Confirmed,
                            .Summary = "in the watched run, " + describe(Each),
                            .Evidence = json::Object{{"observed", Each}}};
  return std::nullopt;
}

std::string strayLaunches(ArrayRef<Sighting> Seen, ArrayRef<LaunchRow> All) {
  const std::set<int64_t> Joined = positionsOf(All);
  std::vector<Sighting> Strays;
  for (auto [Position, Each] : enumerate(Seen))
    if (!Joined.contains(Position))
      Strays.push_back(Each);
  std::string Lines;
  int64_t Count = 0;
  for (const Sighting &Each : probe::withoutArguments(Strays)) {
    Count += Each.Count;
    if (Each.Status != 0)
      Lines += formatv("'{0}' {1}\n", kernelKey(Each.Kernel), describe(Each));
  }
  if (Count == 0)
    return "";
  return formatv("launches seen that match no launch in these files: {0}\n{1}",
                 Count, Lines);
}

} // namespace launchlint
