// What each operation means to the symbolic run. Operations.cpp chooses among
// these.
#pragma once

#include "library/Arguments.h"

namespace launchlint::library {

// Math.cpp
Expr compute(Machine &M, const Call &C);
Expr listMembers(Machine &M, const Call &C);

// Device.cpp
Expr passBarrier(Machine &M, const Call &C);
Expr synchronizeLanes(Machine &M, const Call &C);
Expr exchange(Machine &M, const Call &C);
Expr leaveOut(Machine &M, const Call &C);
Expr needBlock(Machine &M, const Call &C);
Expr accessSurface(Machine &M, const Call &C);

// DeviceMemory.cpp
Expr load(Machine &M, const Call &C);
Expr store(Machine &M, const Call &C);
Expr accessAtomically(Machine &M, const Call &C);
Expr bindReference(Machine &M, const Call &C);
Expr swapValues(Machine &M, const Call &C);
Expr copyBytes(Machine &M, const Call &C);
Expr fillBytes(Machine &M, const Call &C);
Expr fromShared(Machine &M, const Call &C);
Expr copyInPipeline(Machine &M, const Call &C);
Expr copyUntracked(Machine &M, const Call &C);
Expr writeResults(Machine &M, const Call &C);
Expr useStorage(Machine &M, const Call &C);

} // namespace launchlint::library
