#include "probe/Probe.h"

#include "model/Architecture.h"
#include "probe/Builds.h"
#include "probe/LaunchNotes.h"
#include "project/Toolkit.h"
#include "run/LintPaths.h"
#include "runtime_probe/GpuBench.h"
#include "runtime_probe/TraceVerdict.h"
#include "runtime_probe/Watch.h"
#include "runtime_probe/plan/Plan.h"
#include "support/TemporaryFolder.h"

#include "llvm/Support/FormatVariadic.h"

#include <chrono>

using namespace llvm;

namespace launchlint {
namespace {

using probe::Verdict;

constexpr Planners OwnPlanners{planExperiment, planLaunch};

Expected<probe::Toolkit> findTools(const Settings &Lint) {
  Expected<Toolkit> Cuda = findToolkit(Lint.CudaPath);
  if (!Cuda)
    return Cuda.takeError();
  probe::Toolkit Tools = probe::Toolkit::at(Cuda->Root);
  if (Tools.Nvcc.empty())
    return createStringError("cannot probe without nvcc: install the CUDA "
                             "toolkit or name it with --cuda-path");
  return Tools;
}

void describePlans(Results &Run) {
  probe::Workspace Unused("");
  for (Finding &F : Run.Findings) {
    if (!F.Plan)
      continue;
    const Experiment &Plan = *F.Plan;
    std::string Text = Plan.Setting;
    if (Plan.How != Method::None)
      Text = formatv("{0} of {1}{2}{3}", nameOf(Plan.How),
                     Plan.Subject.Config.str(), Text.empty() ? "" : " ", Text);
    for (const Control &Each : Plan.Controls)
      Text +=
          formatv("; control: {0} {1}", Each.Run.Config.str(), Each.Difference);
    for (const Experiment &Retry : Plan.Retries)
      Text += formatv("; retry: {0} {1}", Retry.Subject.Config.str(),
                      Retry.Setting);
    F.Notes.push_back({F.Launch, (Plan.How == Method::None ? "no experiment: "
                                                           : "experiment: ") +
                                     Text});
    const LintedFile *Unit = Run.unitOf(F.Launch);
    const Architecture *Named =
        Unit ? findArchitecture(Unit->Flags.Arch) : nullptr;
    if (Plan.How != Method::None)
      F.Notes.push_back(
          {F.Launch,
           "built with: " +
               asUtf8(Builds::commandFor(
                   Run, F,
                   {Unused, "nvcc",
                    (Named ? *Named : defaultArchitecture()).Capability}))});
  }
}

class Prober {
public:
  Prober(Settings Lint, const ProbeSettings &Given, const probe::Toolkit &Tools,
         probe::Workspace &Files, probe::Bench &Gpu, probe::Device Device)
      : Lint(std::move(Lint)), Given(Given), Tools(Tools), Files(Files),
        Gpu(Gpu), Device(std::move(Device)),
        Compiled({Files, Tools.Nvcc, this->Device.Capability}, this->Lint) {
    this->Lint.PlanExperiments = &Known;
    this->Lint.DeviceCapability = this->Device.Capability;
  }

  Expected<GatedResults> run(ArrayRef<std::string> Paths,
                             const GateSettings &Gate) {
    // Some checks need what the compiler and the running program tell, and the
    // files to compile are those with launches. Hence two passes.
    Expected<Results> First = lintPaths(Paths, Lint);
    if (!First)
      return First.takeError();
    if (Error Problem = watchProgram())
      return Problem;
    progress("compiling");
    Compiled.compileUnits(*First);
    if (Error Problem = inspectKernels(*First))
      return Problem;
    Expected<GatedResults> Run = lintThroughGate(Paths, Lint, Gate);
    if (!Run)
      return Run;

    Compiled.compileFixes(*Run);
    examineFindings(*Run);
    for (LaunchRow &Row : Run->Launches)
      annotate(Row, *Run);
    progress("");
    Run->Account +=
        Account + strayLaunches(Known.Seen, Run->Launches) + tally(*Run);
    for (LaunchRow &Row : Run->Launches)
      Row.Plans.clear();
    return Run;
  }

private:
  void progress(const std::string &Step) const {
    if (Lint.ShowProgress)
      errs() << "\r\033[K" << (Step.empty() ? "" : "probe: " + Step);
  }

  Error watchProgram() {
    if (Given.Program.empty())
      return Error::success();
    if (Tools.Cupti.empty())
      return createStringError(
          "--run needs CUPTI, and this toolkit has no libcupti.so");
    Expected<probe::Watched> Run =
        probe::watch(Given.Program, resourcePath("liblaunchlint-watch.so"),
                     Tools.Cupti, Files);
    if (!Run)
      return Run.takeError();
    Known = std::move(Run->Launches);
    Known.Plan = &OwnPlanners;
    int64_t Launches = 0;
    for (const Sighting &Each : Known.Seen)
      Launches += Each.Count;
    Account += formatv("'{0}' {1}; launches seen: {2}{3}\n",
                       Given.Program.front(), Run->Ending, Launches,
                       Known.SawAll ? "" : ", and some may be missing");
    return Error::success();
  }

  Error inspectKernels(const Results &Run) {
    probe::Trial Loading{probe::Action::Inspect};
    std::vector<std::pair<const LaunchPlan *, const probe::Module *>> Asked;
    for (const LaunchRow &Row : Run.Launches)
      if (const probe::Module &Code =
              Compiled.moduleOf(Run, Row.Where, Row.KernelBody);
          !Code.Path.empty())
        for (const LaunchPlan &Plan : Row.Plans) {
          Loading.Runs.push_back({Code.Path, Plan.Ordinary.front()});
          Asked.emplace_back(&Plan, &Code);
        }
    const probe::Observation Seen = Gpu.observe(Loading, probe::Tool::None);
    if (!Seen.Failure.empty())
      return createStringError("cannot load the kernels: " + Seen.Failure);
    for (auto [Question, Answer] : zip(Asked, Seen.Outcomes)) {
      auto [Plan, Code] = Question;
      const std::string &Kernel = Plan->Ordinary.front().Kernel;
      if (Answer.Uses)
        Known.Compiled[{Plan->KernelFile, Kernel}] = {
            Answer.Uses->Registers,
            Code->SpilledBytes.lookup(kernelKey(Kernel)),
            Answer.Uses->MaxThreads, Answer.Uses->SuggestedThreads};
    }
    return Error::success();
  }

  Verdict decide(const Finding &F, const Results &Run) {
    if (F.Check == "cuda-unchecked-launch")
      for (const LaunchRow &Row : Run.Launches)
        if (isAbout(F.Launch, Row))
          if (std::optional<Verdict> Seen =
                  ignoredRejection(Row, Run.Launches, Known.Seen))
            return std::move(*Seen);
    if (!F.Plan)
      return probe::inconclusive("this check has no experiment");
    const probe::Module &Code = Compiled.moduleOf(Run, F.Launch, F.KernelBody);
    if (Code.Path.empty() && F.Plan->How != Method::None &&
        F.Plan->How != Method::Absent && F.Plan->How != Method::Transfer)
      return probe::inconclusive("nvcc cannot compile the file: " +
                                 Code.Failure);
    probe::Case Question{F, *F.Plan, Code.Path};
    Compiled.addFixedCopy(Question);
    return judge(Question, Gpu);
  }

  /// Gentler inputs can confirm a finding, but say nothing of its own witness.
  Verdict retry(const Finding &F, Verdict First, const probe::Module &Code,
                const probe::Module &Copy) {
    if (First.Is != probe::Answer::Inconclusive || Code.Path.empty())
      return First;
    for (const Experiment &Plan : F.Plan->Retries) {
      Verdict Again = judge(probe::Case{F, Plan, Code.Path}, Gpu);
      if (needsTrace(Plan, Again))
        Again = reconsider(Again, Plan, Copy.Path, Copy.Failure, Gpu);
      if (Again.Is == probe::Answer::Confirmed)
        return Again;
    }
    return First;
  }

  void examineFindings(Results &Run) {
    std::map<const Finding *, std::pair<Verdict, double>> Heard;
    auto Hear = [&](const Finding &F, function_ref<Verdict()> Decide) {
      const auto Start = std::chrono::steady_clock::now();
      Heard[&F].first = Decide();
      Heard[&F].second += std::chrono::duration<double>(
                              std::chrono::steady_clock::now() - Start)
                              .count();
    };
    std::vector<const Finding *> Open;
    for (auto [Position, F] : enumerate(Run.Findings)) {
      progress(
          formatv("finding {0} of {1}", Position + 1, Run.Findings.size()));
      Hear(F, [&] { return decide(F, Run); });
      if (F.Plan && needsTrace(*F.Plan, Heard[&F].first) &&
          !Compiled.moduleOf(Run, F.Launch, F.KernelBody).Path.empty())
        Open.push_back(&F);
    }
    progress("tracing");
    std::map<const Finding *, probe::Module> Traced;
    for (const std::vector<probe::Module> Copies =
             Compiled.compileTraced(Run, Open);
         const auto [F, Copy] : zip(Open, Copies)) {
      Traced[F] = Copy;
      Hear(*F, [&] {
        return reconsider(Heard[F].first, *F->Plan, Copy.Path, Copy.Failure,
                          Gpu);
      });
    }
    for (const Finding &F : Run.Findings)
      if (F.Plan)
        Hear(F, [&] {
          return retry(F, Heard[&F].first,
                       Compiled.moduleOf(Run, F.Launch, F.KernelBody),
                       Traced[&F]);
        });
    for (Finding &F : Run.Findings) {
      auto &[Result, Seconds] = Heard[&F];
      const Method How = Result.Evidence.get("sought") ? Method::Trace
                         : F.Plan                      ? F.Plan->How
                                                       : Method::None;
      F.Probe = json::Object{{"verdict", Result.Is},
                             {"device", Device.Name},
                             {"method", How},
                             {"summary", asUtf8(Result.Summary)},
                             {"control", std::move(Result.Control)},
                             {"evidence", std::move(Result.Evidence)},
                             {"seconds", Seconds}};
      F.Plan.reset();
    }
  }

  void annotate(LaunchRow &Row, const Results &Run) {
    noteSightings(Row, Run.Launches, Known.Seen);
    if (Row.Plans.empty())
      return;
    const LaunchPlan &Plan = Row.Plans.front();
    const probe::Module &Code =
        Compiled.moduleOf(Run, Row.Where, Row.KernelBody);
    auto Kernel =
        Known.Compiled.find({Plan.KernelFile, Plan.Ordinary.front().Kernel});
    if (Kernel == Known.Compiled.end()) {
      if (Given.Sweep)
        noteSweep(Row, createStringError("nvcc did not build the kernel"));
      return;
    }
    noteResources(Row, Kernel->second);
    if (!Given.Sweep)
      return;
    progress("sweeping " + Row.Kernel);
    noteSweep(Row, probe::sweep(Plan, Code.Path, Kernel->second, Gpu));
  }

  std::string tally(const Results &Run) const {
    auto Count = [&](probe::Answer Is) {
      return count_if(Run.Findings, [&](const Finding &F) {
        return F.Probe->getString("verdict") == nameOf(Is);
      });
    };
    using enum probe::Answer;
    return Compiled.failures() +
           formatv("on {0}: {1} confirmed, {2} refuted, {3} inconclusive\n",
                   Device.Name, Count(Confirmed), Count(Refuted),
                   Count(Inconclusive))
               .str();
  }

  Settings Lint;
  const ProbeSettings &Given;
  const probe::Toolkit &Tools;
  probe::Workspace &Files;
  probe::Bench &Gpu;
  probe::Device Device;
  Builds Compiled;
  Planning Known{&OwnPlanners};
  std::string Account;
};

} // namespace

Expected<GatedResults> probePaths(ArrayRef<std::string> Paths, Settings Lint,
                                  const GateSettings &Gate,
                                  const ProbeSettings &Given) {
  if (Given.DryRun) {
    const Planning Nothing{&OwnPlanners};
    Lint.PlanExperiments = &Nothing;
    Expected<GatedResults> Run = lintThroughGate(Paths, Lint, Gate);
    if (Run)
      describePlans(*Run);
    return Run;
  }

  Expected<probe::Toolkit> Tools = findTools(Lint);
  if (!Tools)
    return Tools.takeError();
  Expected<std::unique_ptr<TemporaryFolder>> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  probe::Workspace Files((*Folder)->path());
  probe::GpuBench Gpu(Files, *Tools, resourcePath("launchlint-replay"),
                      Given.SecondsPerTrial);
  probe::Observation Machine = Gpu.observe({}, probe::Tool::None);
  if (!Machine.Failure.empty())
    return createStringError("cannot probe without a GPU: " + Machine.Failure);
  return Prober(std::move(Lint), Given, *Tools, Files, Gpu,
                std::move(Machine.Gpu))
      .run(Paths, Gate);
}

} // namespace launchlint
