// Enough of pybind11 to see which functions a module hands to Python.
#pragma once

namespace pybind11 {
struct arg {
  arg(const char *);
  template <class T> arg operator=(const T &) const;
};
struct object {
  template <class... A> object(const A &...);
  template <class T> T cast() const;
  object attr(const char *) const;
  bool is_none() const;
};
using handle = object;
using none = object;
using tuple = object;
using list = object;
using dict = object;
using int_ = object;
template <class T, int = 0> struct array_t {
  template <class... A> array_t(const A &...);
  const T *data() const;
  T *mutable_data();
  long size() const, shape(long) const, ndim() const;
};
namespace literals {
arg operator""_a(const char *, decltype(sizeof 0));
} // namespace literals
struct gil_scoped_release {};
template <class...> struct call_guard {};
template <class...> struct init {};
struct module_ {
  template <class... A> module_ &def(const A &...);
  template <class... A> module_ &def_readwrite(const A &...);
  template <class... A> module_ def_submodule(const A &...);
  arg doc(), attr(const char *);
};
using module = module_;
template <class...> struct class_ : module_ {
  class_(module_ &, const char *);
};
template <class T> struct enum_ {
  enum_(module_ &, const char *);
  enum_ &value(const char *, T), &export_values();
};
} // namespace pybind11

#define PYBIND11_MODULE(name, variable)                                        \
  void __pybind11_module(pybind11::module_ &variable)
