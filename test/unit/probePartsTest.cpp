#include "runtime_probe/Data.h"
#include "runtime_probe/SightingLog.h"
#include "runtime_probe/ToolReports.h"

#include "llvm/Support/FormatVariadic.h"

#include <gtest/gtest.h>

namespace launchlint::probe {
namespace {

TEST(Geometry, IsLimitedToTheNearestLegalOne) {
  EXPECT_EQ((Geometry{{0, 70000, 1}, {1, 1, 128}}).limitedTo(1024).str(),
            "<<<dim3(1, 65535), dim3(1, 1, 64)>>>");
  EXPECT_EQ((Geometry{{1, 1, 1}, {96, 20, 1}}).limitedTo(384).Block.str(),
            "96 x 4");
  EXPECT_EQ((Geometry{{1, 1, 1}, {4096, 2, 1}}).limitedTo(256).Block.str(),
            "256");
}

TEST(Resizing, KeepsTheOtherAxesAndTheLimits) {
  const Replay Tiles{.Config = {{4, 10, 1}, {32, 8, 1}, 16384}};
  const Resizing Rows{.Axis = 1, .MaxThreads = 1024};
  EXPECT_EQ(Rows.apply(Tiles, 512)->Config.str(),
            "<<<dim3(4, 5), dim3(32, 16), 32768>>>");
  EXPECT_FALSE(Rows.apply(Tiles, 48));
  EXPECT_FALSE(Rows.apply(Tiles, 1024)); // Too much shared memory.
}

TEST(KernelKey, IgnoresHowACompilerMarksInternalNames) {
  EXPECT_EQ(kernelKey("_ZL3onePi"), kernelKey("_Z3onePi"));
  EXPECT_EQ(kernelKey("_ZN12_GLOBAL__N_13oneEPi"),
            kernelKey("_ZN24_GLOBAL__N__1f2e_a_cu_9c3oneEPi"));
  EXPECT_NE(kernelKey("_Z3onePi"), kernelKey("_Z3onePf"));
}

TEST(Records, SurviveJsonAndRejectUnknownNames) {
  const Trial Sent{Action::Perturb,
                   {{"a b.cubin", {.Scalars = {{"n", 1, 0, 8, INT64_MIN}}}}},
                   {4}};
  const std::string Text = llvm::formatv("{0}", toJSON(Sent));
  EXPECT_EQ(toJSON(llvm::cantFail(llvm::json::parse<Trial>(Text))),
            toJSON(Sent));
  EXPECT_TRUE(llvm::errorToBool(
      llvm::json::parse<Trial>(R"({"action":"dance","runs":[],"offsets":[]})")
          .takeError()));
}

TEST(Data, TwoPoisonsDifferInEveryElement) {
  for (const Region &R :
       {Region{.ElementBytes = 1, .Real = false}, Region{.ElementBytes = 8}}) {
    const Tally Found = differences(R, pattern(R, 1), pattern(R, 2));
    EXPECT_EQ(Found.Count, Found.Of);
    EXPECT_GT(Found.Of, 0);
  }
}

TEST(Data, ComparisonNamesTheFirstWrongElement) {
  const Region R{.Name = "out"};
  const Bytes Expected = pattern(R, std::nullopt);
  Bytes Got = Expected;
  Got[0] ^= 1; // The last bit of a float is rounding.
  llvm::copy(outlier(R), &Got[7 * sizeof(float)]);
  const Tally Found = differences(R, Got, Expected);
  EXPECT_EQ(std::tie(Found.Count, Found.First, Found.Value, Found.Expected),
            std::tuple(1, 7, "10000", "8"));

  std::vector<bool> Unchanged(9, true);
  keepUnchanged(R, Got, Expected, Unchanged);
  EXPECT_EQ(llvm::count(Unchanged, true), 7);
}

TEST(SightingLog, CountsAMillionDifferentLaunchesInBoundedMemory) {
  SightingLog Log;
  constexpr int64_t Launches = 1'000'000;
  for (int64_t I = 0; I < Launches; ++I)
    ++Log.recordFor("k", Geometry{{I + 1, 1, 1}},
                    std::vector{std::to_string(I)}, 0)
          .Count;
  const std::vector<Sighting> All = Log.all();
  EXPECT_EQ(All.size(),
            SightingLog::MostWithArguments + SightingLog::MostWithGeometry + 1);
  int64_t Total = 0;
  for (const Sighting &Each : All)
    Total += Each.Count;
  EXPECT_EQ(Total, Launches);
}

TEST(ToolReports, ReadsSpillsAndErrorsFromTheCompiler) {
  EXPECT_EQ(spilledBytes("ptxas info    : Function properties for _Z1kPf\n"
                         "    296 bytes stack frame, 612 bytes spill stores, "
                         "608 bytes spill loads\n")
                .lookup("k(float*)"),
            612);
  EXPECT_EQ(firstError("In file included from a.cu:1:\nb.h(3): error: expected "
                       "a \";\"\n1 error detected\n"),
            "b.h(3): error: expected a \";\"");
}

TEST(ToolReports, TellsTheSanitizerFromTheKernelsOwnOutput) {
  const std::vector<SanitizerError> Errors =
      sanitizerErrors("========= COMPUTE-SANITIZER\n"
                      " Invalid __shared__ printed by the kernel\n"
                      "========= Invalid __shared__ write of size 4 bytes\n"
                      "=========     at k(int *)+0x70 in a (1).cu:31\n"
                      "========= ERROR SUMMARY: 1 error\n");
  ASSERT_EQ(Errors.size(), 1U);
  EXPECT_EQ(Errors[0].Headline, "Invalid __shared__ write of size 4 bytes");
  EXPECT_TRUE(Errors[0].mentions("/src/a (1).cu", 31));
  EXPECT_FALSE(Errors[0].mentions("/src/a (1).cu", 3));
}

TEST(ToolReports, ReadsTheCountersOfEachLaunch) {
  const std::string Row =
      "    l1tex__data_bank_conflicts_pipe_lsu_mem_shared.sum      ";
  const std::vector<llvm::json::Object> Launches =
      profilerCounters(Row + "65,011,712\n" + Row + "0\n");
  ASSERT_EQ(Launches.size(), 2U);
  EXPECT_EQ(Launches[0].getNumber("bankConflicts"), 65011712);
  EXPECT_TRUE(
      profilerCounters("==ERROR== ERR_NVGPUCTRPERM\n" + Row + "n/a\n").empty());
}

} // namespace
} // namespace launchlint::probe
