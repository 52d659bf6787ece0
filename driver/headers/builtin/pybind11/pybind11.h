// Enough of pybind11 to see which functions a module hands to Python.
#pragma once

namespace pybind11 {
struct arg {
  arg(const char *);
  template <class T> arg operator=(const T &) const;
};
struct none {};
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
} // namespace pybind11

#define PYBIND11_MODULE(name, variable)                                        \
  void __pybind11_module(pybind11::module_ &variable)
