// Read before every file, and precompiled.
#include "nvcc.h"

// Costly headers, each only for files that include it anyway.
#ifdef __LAUNCHLINT_USES_algorithm
#include <algorithm>
#endif
#ifdef __LAUNCHLINT_USES_fstream
#include <fstream>
#endif
#ifdef __LAUNCHLINT_USES_iostream
#include <iostream>
#endif
#ifdef __LAUNCHLINT_USES_cooperative_groups
#include <cooperative_groups.h>
#endif
#ifdef __LAUNCHLINT_USES_cublas_v2
#include <cublas_v2.h>
#endif
