#include "runtime_probe/ToolReports.h"

#include "model/Finding.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace launchlint::probe {
namespace {

struct Metric {
  llvm::StringLiteral Name, Key;
};
constexpr std::array Metrics{
    Metric{"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum", "loadSectors"},
    Metric{"l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum", "loadRequests"},
    Metric{"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum", "storeSectors"},
    Metric{"l1tex__t_requests_pipe_lsu_mem_global_op_st.sum", "storeRequests"},
    Metric{"l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum",
           "bankConflicts"},
    Metric{"sm__warps_active.avg.pct_of_peak_sustained_active",
           "achievedOccupancy"}};

} // namespace

std::string firstError(llvm::StringRef Output) {
  for (llvm::StringRef Line : llvm::split(Output, '\n'))
    if (Line.contains("error") || Line.contains("fatal"))
      return asUtf8(Line.trim());
  return asUtf8(Output.trim().split('\n').first);
}

llvm::StringMap<int64_t> spilledBytes(llvm::StringRef Output) {
  const llvm::Regex Spills("([0-9]+) bytes spill stores");
  llvm::StringMap<int64_t> Found;
  llvm::StringRef Function;
  for (llvm::StringRef Line : llvm::split(Output, '\n')) {
    if (llvm::SmallVector<llvm::StringRef, 2> Groups;
        Spills.match(Line, &Groups))
      llvm::to_integer(Groups[1], Found[kernelKey(Function)]);
    Function = Line.split("Function properties for ").second.trim();
  }
  return Found;
}

bool SanitizerError::mentions(llvm::StringRef File, int64_t Line) const {
  return llvm::Regex("[ /]" +
                     llvm::Regex::escape(llvm::sys::path::filename(File)) +
                     ":" + std::to_string(Line) + "([^0-9]|$)")
      .match(Text);
}

std::vector<SanitizerError> sanitizerErrors(llvm::StringRef Output) {
  const llvm::Regex Headline("^ ((Error|Warning): )?"
                             "(Invalid __|Race reported|Barrier error|"
                             "Out-of-range|Stack overflow)");
  std::vector<SanitizerError> Found;
  for (llvm::StringRef Line : llvm::split(Output, '\n')) {
    // What the kernel itself prints has no such margin.
    if (!Line.consume_front("========="))
      continue;
    if (Headline.match(Line))
      Found.push_back({.Headline = asUtf8(Line.trim())});
    if (!Found.empty())
      Found.back().Text += Line.str() + "\n";
  }
  return Found;
}

std::string profilerMetrics() {
  return llvm::join(
      llvm::map_range(Metrics, [](const Metric &M) { return M.Name; }), ",");
}

std::vector<llvm::json::Object> profilerCounters(llvm::StringRef Output) {
  std::vector<llvm::json::Object> Launches;
  for (llvm::StringRef Line : llvm::split(Output, '\n')) {
    Line = Line.trim();
    const auto *Known = llvm::find_if(
        Metrics, [&](const Metric &M) { return Line.starts_with(M.Name); });
    std::string Digits = Line.rsplit(' ').second.str();
    llvm::erase(Digits, ',');
    double Value = 0;
    if (Known == Metrics.end() || !llvm::to_float(Digits, Value))
      continue;
    if (Launches.empty() || Launches.back().get(Known->Key))
      Launches.emplace_back();
    Launches.back()[Known->Key] = Value;
  }
  return Launches;
}

} // namespace launchlint::probe
