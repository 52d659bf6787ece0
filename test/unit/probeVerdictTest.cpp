#include "runtime_probe/Timing.h"

#include <deque>
#include <gtest/gtest.h>

namespace launchlint::probe {
namespace {

/// Answers each trial with the next prepared observation.
class ScriptedBench : public Bench {
public:
  bool has(Tool Wanted) const override {
    return Wanted == Tool::None || HasTools;
  }
  Observation observe(const Trial &Wanted, Tool /*Under*/) override {
    Asked.push_back(Wanted);
    if (Script.empty())
      return {.Failure = "unexpected trial"};
    Observation Next = std::move(Script.front());
    Script.pop_front();
    return Next;
  }

  std::deque<Observation> Script;
  std::vector<Trial> Asked;
  bool HasTools = false;
};

Observation clean() { return {.Outcomes = {Outcome()}}; }
Observation rejected() {
  return {.Outcomes = {{.Launch = "CUDA_ERROR_INVALID_VALUE"}}};
}
Observation dying(const char *Status = "CUDA_ERROR_ILLEGAL_ADDRESS") {
  return {.Outcomes = {{.Synchronize = Status}}};
}
Observation losing(int64_t Count, int64_t Of) {
  return {.Outcomes = {{.Elements = {"out", Count, Of, 768}}}};
}
Observation reporting(const char *Line) {
  Observation Seen = clean();
  Seen.ToolReport = std::string("========= Error: Race reported between Write "
                                "access at k+0x70 in /src/a.cu:") +
                    Line + "\n";
  return Seen;
}
Outcome taking(double Milliseconds, double Jitter = 0) {
  Outcome Result;
  for (int Step = -2; Step <= 2; ++Step)
    Result.Milliseconds.push_back(Milliseconds * (1 + Jitter * Step));
  return Result;
}

class VerdictTest : public testing::Test {
protected:
  Verdict run(Method How, std::deque<Observation> Script) {
    Plan.How = How;
    Gpu.Script = std::move(Script);
    return judge({Found, Plan, "original.cubin", Fixed}, Gpu);
  }
  Answer answer(Method How, std::deque<Observation> Script) {
    return run(How, std::move(Script)).Is;
  }
  Answer timed(const Outcome &Original, const Outcome &Changed) {
    return answer(Method::Timing, {{.Outcomes = {Original, Changed}}});
  }

  Finding Found{.Where = {"/src/a.cu", 12}};
  Experiment Plan{.Controls = {{"with room"}}};
  std::optional<probe::Run> Fixed;
  ScriptedBench Gpu;
};

using enum Answer;

TEST_F(VerdictTest, RejectionNamesBothStatuses) {
  const Verdict Result = run(Method::Rejection, {rejected(), clean()});
  EXPECT_EQ(Result.Is, Confirmed);
  EXPECT_EQ(Result.Summary,
            "<<<1, 1>>> is rejected with CUDA_ERROR_INVALID_VALUE, and a "
            "synchronize after it returns CUDA_SUCCESS");
  EXPECT_EQ(answer(Method::Rejection, {clean()}), Refuted);
}

TEST_F(VerdictTest, NothingIsConfirmedWithoutAPassingControl) {
  EXPECT_EQ(answer(Method::Fault, {dying(), clean()}), Confirmed);
  EXPECT_EQ(answer(Method::Fault, {dying(), dying()}), Inconclusive);
  EXPECT_EQ(answer(Method::Fault, {dying(), {.Failure = "no end"}}),
            Inconclusive);
  EXPECT_EQ(answer(Method::Rejection, {rejected(), rejected()}), Inconclusive);
  Plan.Controls.clear();
  EXPECT_EQ(answer(Method::Fault, {dying(), clean()}), Inconclusive);
}

TEST_F(VerdictTest, ALaterControlWillDo) {
  Plan.Controls.push_back({"with less"});
  const Verdict Result = run(Method::Fault, {dying(), dying(), clean()});
  EXPECT_EQ(Result.Is, Confirmed);
  EXPECT_TRUE(Result.Control.starts_with("with less"));
}

TEST_F(VerdictTest, AnotherFailureIsNotTheFinding) {
  EXPECT_EQ(answer(Method::Fault, {dying("CUDA_ERROR_ASSERT"), clean()}),
            Inconclusive);
  EXPECT_EQ(answer(Method::Fault, {rejected(), clean()}), Inconclusive);
  EXPECT_EQ(answer(Method::Rejection, {{.Failure = "out of memory"}}),
            Inconclusive);
}

TEST_F(VerdictTest, ACleanRunRefutesOnlyWhatItCouldHaveSeen) {
  EXPECT_EQ(answer(Method::Fault, {clean()}), Refuted);
  Observation Coherent = clean();
  Coherent.Gpu.ReadsHostMemory = true;
  Plan.Subject.Regions = {{.Place = Placement::Host}};
  EXPECT_EQ(answer(Method::Fault, {Coherent}), Inconclusive);
  Plan.BlindSpot = "it is too small";
  EXPECT_EQ(answer(Method::Fault, {clean()}), Inconclusive);
}

TEST_F(VerdictTest, ACheckWithoutAnExperimentRunsNothing) {
  Plan.Setting = "no experiment";
  EXPECT_EQ(run(Method::None, {}).Summary, "no experiment");
  EXPECT_TRUE(Gpu.Asked.empty());
}

TEST_F(VerdictTest, TheSanitizerMustNameTheLine) {
  EXPECT_EQ(answer(Method::Racecheck, {clean()}), Inconclusive);
  Gpu.HasTools = true;
  EXPECT_EQ(answer(Method::Racecheck, {clean()}), Refuted);
  EXPECT_EQ(answer(Method::Racecheck, {reporting("12"), clean()}), Confirmed);
  EXPECT_EQ(answer(Method::Racecheck, {reporting("120"), clean()}),
            Inconclusive);
  EXPECT_EQ(answer(Method::Racecheck, {reporting("12"), reporting("12")}),
            Inconclusive);
}

TEST_F(VerdictTest, TheControlMustHandleTheLostElements) {
  EXPECT_EQ(answer(Method::Coverage, {losing(0, 1000)}), Refuted);
  EXPECT_EQ(answer(Method::Coverage, {losing(232, 1000), losing(8, 1000)}),
            Confirmed);
  EXPECT_EQ(answer(Method::Coverage, {losing(232, 1000), losing(232, 1000)}),
            Inconclusive);
  EXPECT_EQ(answer(Method::Coverage, {losing(232, 1000), losing(8, 2048)}),
            Inconclusive);
}

TEST_F(VerdictTest, ComparisonNeedsARepeatableReference) {
  const Outcome Same{.Elements = {.Of = 10}}, Other{.Elements = {"out", 4, 10}};
  auto Compared = [&](const Outcome &Again, const Outcome &Original) {
    return answer(Method::Comparison, {{.Outcomes = {{}, Again, Original}}});
  };
  EXPECT_EQ(Compared(Same, Other), Confirmed);
  Plan.Controls.clear();
  EXPECT_EQ(Compared(Same, Other), Inconclusive);
  Fixed = {"fixed.cubin"};
  EXPECT_EQ(Compared(Same, Other), Confirmed);
  EXPECT_EQ(Compared(Same, Same), Refuted);
  EXPECT_EQ(Compared(Other, Other), Inconclusive);
}

TEST_F(VerdictTest, ADifferenceWithinTheNoiseIsNotConfirmed) {
  EXPECT_EQ(timed(taking(1.3), taking(1)), Confirmed);
  EXPECT_EQ(timed(taking(1.3, 0.1), taking(1, 0.1)), Inconclusive);
  EXPECT_EQ(timed(taking(1.02), taking(1)), Refuted);
  Found.Witness["predictedSlowdown"] = 1.02;
  EXPECT_EQ(timed(taking(1.02), taking(1)), Inconclusive);
}

TEST_F(VerdictTest, MadeUpSizesRefuteNoRemark) {
  Plan.BlindSpot = "some arguments had to be made up";
  EXPECT_EQ(timed(taking(1), taking(1)), Inconclusive);
  EXPECT_EQ(timed(taking(2), taking(1)), Confirmed);
}

TEST_F(VerdictTest, AFixThatChangesTheOutputIsNotTimed) {
  Outcome Wrong = taking(1);
  Wrong.Elements.Count = 1;
  EXPECT_EQ(timed(taking(4), Wrong), Inconclusive);
}

TEST(SweepTest, RecomputesTheGridAndDropsSizesThatChangeTheOutput) {
  const LaunchPlan Plan{.Large = Replay{.Config = {{100, 1, 1}, {48, 1, 1}}},
                        .Resize = Resizing{.MaxThreads = 1024}};
  Outcome Wrong = taking(1);
  Wrong.Elements.Count = 1;
  ScriptedBench Gpu;
  Gpu.Script = {{.Outcomes = {taking(3), taking(2), taking(1), Wrong}}};
  const std::vector<SweepPoint> Points = llvm::cantFail(
      sweep(Plan, "", {.MaxThreads = 128, .SuggestedThreads = 96}, Gpu));
  ASSERT_EQ(Points.size(), 3U);
  EXPECT_TRUE(Points[0].AsWritten);
  EXPECT_EQ(Points[1].Config.str(), "<<<75, 64>>>");
  EXPECT_EQ(Points[2].Config.str(), "<<<50, 96>>>");
  EXPECT_TRUE(Points[2].Suggested);
}

} // namespace
} // namespace launchlint::probe
