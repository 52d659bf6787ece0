// When the accesses of two threads get in each other's way.
#pragma once

#include "contract/OtherThread.h"

namespace launchlint {

/// The first thread makes \p Own, and \p Other makes \p Theirs, in the same
/// bytes.
Expr overlap(const Access &Own, const Access &Theirs, OtherThread &Other);
/// What is trusted to order two accesses, beyond the barriers that are known.
enum class Trust : uint8_t {
  Nothing,
  /// Also a warp's own order, where the memory is volatile.
  Lockstep,
  /// Also all that may be a barrier. Only then is a race evidence of a fault.
  AnyWait,
};

/// No barrier of their block or of their warp lies between two threads of one
/// block. Holds only for two different threads.
Expr unorderedInBlock(const Launch &L, const Access &Own, const Access &Theirs,
                      OtherThread &Other, Trust Trusted);

/// Whether both writes store the same value in every thread.
bool storeAlike(const Access &Own, const Access &Theirs);
/// One write resets a flag whatever the data is, and the other sets it for some
/// data.
bool undoesMark(const Access &Own, const Access &Theirs);
/// Holds where the two writes are seen to store different values.
Expr storeDifferently(const Kernel &K, const Access &Own, const Access &Theirs,
                      OtherThread &Other);

/// Holds for a thread that writes a result at or after this access, so that
/// what it has computed matters.
Expr goesOnToWrite(const Kernel &K, size_t Position);

/// No barrier of the grid, or of a cluster that both are in, lies between them.
Expr unorderedInGrid(const Launch &L, const Access &Own, const Access &Theirs,
                     OtherThread &Other);

/// All threads of a block read it at one address, which none of them writes.
bool isBlockWideData(const Kernel &K, Expr Sym);

/// As in `while (atomicCAS(lock, 0, 1))`, or a loop that only polls one
/// address.
bool waitsInLoop(const Kernel &K);

} // namespace launchlint
