# The toolchain of `./dev package`: conda-forge's Clang and its glibc 2.28. What else a
# user's machine may lack, or have too old, is linked statically.
set(conda $ENV{LAUNCHLINT_MANYLINUX})
set(CMAKE_C_COMPILER ${conda}/bin/clang)
set(CMAKE_CXX_COMPILER ${conda}/bin/clang++)
set(CMAKE_SYSROOT ${conda}/x86_64-conda-linux-gnu/sysroot)
list(APPEND CMAKE_PREFIX_PATH ${conda})
set(ZLIB_USE_STATIC_LIBS ON)

# conda's configuration would write the environment's path into each binary.
set(CMAKE_C_FLAGS_INIT --no-default-config)
set(CMAKE_CXX_FLAGS_INIT --no-default-config)

# Z3 uses the machine's libstdc++, and must not be handed parts of ours.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fuse-ld=lld -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL")
set(CMAKE_MODULE_LINKER_FLAGS_INIT ${CMAKE_EXE_LINKER_FLAGS_INIT})
