// OpenMP's header comes with the host compiler, where Clang does not look.
#pragma once

int omp_get_thread_num(), omp_get_num_threads(), omp_get_max_threads(),
    omp_get_num_procs();
void omp_set_num_threads(int);
double omp_get_wtime();
