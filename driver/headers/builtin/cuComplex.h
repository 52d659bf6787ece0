#pragma once

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

cuComplex make_cuComplex(...), make_cuFloatComplex(...), cuCaddf(...),
    cuCsubf(...), cuCmulf(...), cuCdivf(...), cuConjf(...);
cuDoubleComplex make_cuDoubleComplex(...), cuCadd(...), cuCsub(...),
    cuCmul(...), cuCdiv(...), cuConj(...);
float cuCrealf(...), cuCimagf(...), cuCabsf(...);
double cuCreal(...), cuCimag(...), cuCabs(...);
