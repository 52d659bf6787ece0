#include "runtime_probe/GpuBench.h"

#include "runtime_probe/JsonFile.h"
#include "runtime_probe/ToolReports.h"

namespace launchlint::probe {
namespace {

/// The replayer keeps the time limit itself; this is for a tool that is stuck.
constexpr unsigned GraceSeconds = 30;

} // namespace

bool GpuBench::has(Tool Wanted) const {
  return Wanted == Tool::None || !commandFor(Wanted).front().empty();
}

std::vector<std::string> GpuBench::commandFor(Tool Wanted) const {
  auto Sanitizer = [&](const char *Name) -> std::vector<std::string> {
    return {Tools.Sanitizer, "--tool", Name, "--report-api-errors", "no",
            "--print-limit", "50"};
  };
  switch (Wanted) {
  case Tool::None:
    return {};
  case Tool::Memcheck:
    return Sanitizer("memcheck");
  case Tool::Racecheck:
    return Sanitizer("racecheck");
  case Tool::Synccheck:
    return Sanitizer("synccheck");
  case Tool::Profiler:
    // Locking the clocks would disturb everything else on the GPU.
    return {Tools.Profiler, "--clock-control", "none", "--print-units", "base",
            "--metrics",    profilerMetrics()};
  }
  llvm_unreachable("unknown tool");
}

Observation GpuBench::observe(const Trial &Wanted, Tool Under) {
  const std::string Question = Files.newPath(".json");
  const std::string Answer = Files.newPath(".json");
  if (llvm::Error Problem = writeJson(Question, Wanted))
    return {.Failure = llvm::toString(std::move(Problem))};
  std::vector<std::string> Command = commandFor(Under);
  llvm::append_values(Command, Replayer, Question, Answer,
                      std::to_string(Seconds));
  Finished Child = Files.run(Command, Seconds + GraceSeconds);
  llvm::Expected<Observation> Seen = readJson<Observation>(Answer);
  if (!Seen) {
    llvm::consumeError(Seen.takeError());
    llvm::StringRef Output = llvm::StringRef(Child.Output).trim();
    return {.Failure = "the replay ended without a result: " +
                       Output.substr(Output.rfind('\n') + 1).str()};
  }
  if (Under != Tool::None)
    Seen->ToolReport = std::move(Child.Output);
  return std::move(*Seen);
}

} // namespace launchlint::probe
