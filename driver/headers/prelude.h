// Read before every file. It is precompiled as a main file, which cannot be a
// system header, so its contents are one step away.
#include "nvcc.h"
