// One function for each check, each in the file of its name.
#pragma once

#include "rules/RuleContext.h"

namespace launchlint {

void checkBankConflict(RuleContext &C);
void checkBlockLimit(RuleContext &C);
void checkDefaultStream(RuleContext &C);
void checkDimensionMismatch(RuleContext &C);
void checkDivergentBarrier(RuleContext &C);
void checkEmptyLaunch(RuleContext &C);
void checkGridCoverage(RuleContext &C);
void checkGridLimit(RuleContext &C);
void checkHostPointer(RuleContext &C);
void checkIndexOverflow(RuleContext &C);
void checkInterBlockWait(RuleContext &C);
void checkLaunchBounds(RuleContext &C);
void checkLaunchInLoop(RuleContext &C);
void checkLowOccupancy(RuleContext &C);
void checkMisalignedAccess(RuleContext &C);
void checkMissingBarrier(RuleContext &C);
void checkMissingBoundsCheck(RuleContext &C);
void checkPartialWarp(RuleContext &C);
void checkPitchMisuse(RuleContext &C);
void checkReductionBlockSize(RuleContext &C);
/// The part of checkLaunchBounds for a bound that registers impose.
void checkRegisterLimit(RuleContext &C);
void checkSharedMemorySize(RuleContext &C);
/// The part of checkSwappedStride that compares a kernel with other code.
void checkSilentTranspose(RuleContext &C);
void checkSmallGrid(RuleContext &C);
void checkSwappedConfig(RuleContext &C);
void checkSwappedStride(RuleContext &C);
void checkUncheckedLaunch(RuleContext &C);
void checkUncoalescedAccess(RuleContext &C);
void checkWarpDivergence(RuleContext &C);

} // namespace launchlint
