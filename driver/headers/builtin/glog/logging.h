// The checks and logs of glog, and of the libraries that copy its macros.
#pragma once
#include <iostream>
#include <stdlib.h>

struct __launchlint_log {
  template <class T> const __launchlint_log &operator<<(const T &) const {
    return *this;
  }
  const __launchlint_log &operator<<(std::ostream &(*)(std::ostream &)) const {
    return *this;
  }
};

#ifndef CHECK
#define CHECK(condition)                                                       \
  if (!(condition))                                                            \
    abort();                                                                   \
  else                                                                         \
    __launchlint_log()
#define CHECK_EQ(a, b) CHECK((a) == (b))
#define CHECK_NE(a, b) CHECK((a) != (b))
#define CHECK_LT(a, b) CHECK((a) < (b))
#define CHECK_LE(a, b) CHECK((a) <= (b))
#define CHECK_GT(a, b) CHECK((a) > (b))
#define CHECK_GE(a, b) CHECK((a) >= (b))
#define CHECK_NOTNULL(pointer) (pointer)
#define DCHECK CHECK
#define DCHECK_EQ CHECK_EQ
#define DCHECK_NE CHECK_NE
#define DCHECK_LT CHECK_LT
#define DCHECK_LE CHECK_LE
#define DCHECK_GT CHECK_GT
#define DCHECK_GE CHECK_GE
#endif

#ifndef LOG
#define __launchlint_ends_INFO false
#define __launchlint_ends_WARNING false
#define __launchlint_ends_ERROR false
#define __launchlint_ends_FATAL true
#define LOG(severity) CHECK(!__launchlint_ends_##severity)
#define LOG_IF(severity, condition)                                            \
  CHECK(!(__launchlint_ends_##severity && (condition)))
#define DLOG LOG
#define VLOG(level) __launchlint_log()
#endif
