// Thrust's containers and pointers, and the names of its common algorithms.
#pragma once

#include <vector>

namespace thrust {

template <class T> struct device_allocator {};

template <class T> struct device_ptr {
  T *__address;
  device_ptr();
  explicit device_ptr(T *);
  T *get() const;
  T &operator*() const, &operator[](ptrdiff_t) const;
  device_ptr operator+(ptrdiff_t) const, operator-(ptrdiff_t) const;
  ptrdiff_t operator-(device_ptr) const;
};
template <class T> T *raw_pointer_cast(T *);
template <class T> T *raw_pointer_cast(device_ptr<T>);
template <class T> device_ptr<T> device_pointer_cast(T *);

template <class T, class Allocator, class Pointer> struct vector_base {
  T *__begin, *__end, *__limit;
  Pointer data() const, begin() const, end() const;
  size_t size() const;
  bool empty() const;
  T &operator[](size_t) const, &front() const, &back() const;
  void resize(size_t, const T & = T()), push_back(const T &), clear();
};

#define __VECTOR(name, Default, Pointer)                                       \
  template <class T, class Allocator = Default<T>>                             \
  struct name : vector_base<T, Allocator, Pointer> {                           \
    name();                                                                    \
    name(const name &);                                                        \
    explicit name(size_t, const T & = T());                                    \
    template <class Other, class = decltype(&Other::size)>                     \
    name(const Other &);                                                       \
    template <class I, class = decltype(*I())> name(I, I);                     \
    name &operator=(const name &);                                             \
  };
__VECTOR(device_vector, device_allocator, device_ptr<T>)
__VECTOR(host_vector, std::allocator, T *)
#undef __VECTOR

extern const struct __policy {
} device, host;
template <class T = void> struct plus {};
template <class T = void> struct maximum {};
void copy(...), fill(...), sequence(...), generate(...), for_each(...),
    transform(...), sort(...), sort_by_key(...), inclusive_scan(...),
    exclusive_scan(...);

} // namespace thrust
