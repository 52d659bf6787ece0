#include "rules/Rules.h"

#include "model/Occupancy.h"

namespace launchlint {

namespace {

constexpr unsigned MuchWork = 1000;
constexpr Int ManyIterations = 100;

bool threadsWorkLong(RuleContext &C) {
  const Kernel &K = *C.L.Body;
  return llvm::any_of(K.Loops,
                      [&](const Loop &Work) {
                        return C.A
                            .findThread(Work.Guard &&
                                        Work.Counter >= ManyIterations)
                            .has_value();
                      }) ||
         (K.Loops.empty() && K.Cost >= MuchWork);
}

} // namespace

void checkSmallGrid(RuleContext &C) {
  const Launch &L = C.L;
  const std::optional<Int> Threads = volume(L.Block).constant();
  const Int Blocks = volume(L.Grid).range().Hi, Sms = C.arch().SmCount;
  if (!L.Body || !Threads || Blocks < 1 || L.Cooperative ||
      volume(L.Grid).has(kind::Hardware | kind::Opaque))
    return;
  const Int Wave =
      Sms * occupancyOf(C.arch(), *Threads,
                        L.SharedBytes.range().Lo + L.Body->StaticSharedBytes)
                .BlocksPerSm;
  const bool Few = Blocks < Sms * 3 / 4;
  const bool Tail = Wave > 0 && volume(L.Grid).constant() && Blocks > Wave &&
                    Blocks < Wave * 3 && Blocks % Wave > 0 &&
                    Blocks % Wave < Wave / 8;
  if ((!Few && !Tail) || !threadsWorkLong(C))
    return;
  const Int Used =
      Few ? Blocks * 100 / Sms : Blocks * 100 / (ceilDiv(Blocks, Wave) * Wave);
  C.report(
       L.Syntax.Grid,
       Few ? formatv(
                 "the grid has at most {0} block{1} for the {2} SMs of an {3}",
                 Blocks, Blocks > 1 ? "s" : "", Sms, C.arch().Device)
                 .str()
           : formatv("the last wave has {0} of the {1} blocks that an {2} runs "
                     "at once",
                     Blocks % Wave, Wave, C.arch().Device)
                 .str(),
       C.anyInputs(volume(L.Grid)))
      .remark()
      .fact("predictedSlowdown",
            llvm::json::Value(100.0 /
                              static_cast<double>(std::max<Int>(Used, 1))))
      .note(L.Syntax.Whole,
            formatv(
                "each thread runs long, and at most {0}% of the GPU is in use",
                std::max<Int>(Used, 1)))
      .advise(L.Syntax.Grid, "size the grid as a multiple of the device's SM "
                             "count, and loop in steps of the grid");
}

} // namespace launchlint
