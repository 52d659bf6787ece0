// What an undeclared name is taken for, so that the code around it still
// parses. The analysis knows nothing of such a value but that it is there.
#pragma once

namespace __launchlint {

// One byte, so that no allocation or limit seems too small because of it.
struct unknown {
  char __contents;
  using type = unknown;
  using value_type = unknown;
  unknown() = default;
  template <class... A> unknown(const A &...);
  template <class T> operator T() const;
  template <class... A> unknown &operator()(A &&...) const;
  template <class T> unknown &operator[](const T &) const;
  unknown *operator->() const;
  unknown &operator*() const, operator-() const, operator~() const,
      &operator++(), &operator--(), operator++(int), operator--(int);
  bool operator!() const;
};

// These are found only where an operand is unknown.
#define __RELATION(sign)                                                       \
  template <class A, class B> bool operator sign(const A &, const B &);
#define __ARITHMETIC(sign)                                                     \
  template <class A, class B> unknown operator sign(const A &, const B &);     \
  template <class A, class B> A &operator sign## = (A &, const B &);
// clang-format off
__RELATION(==) __RELATION(!=) __RELATION(<) __RELATION(>) __RELATION(<=) __RELATION(>=)
__ARITHMETIC(+) __ARITHMETIC(-) __ARITHMETIC(*) __ARITHMETIC(/) __ARITHMETIC(%)
__ARITHMETIC(&) __ARITHMETIC(|) __ARITHMETIC(^) __ARITHMETIC(<<) __ARITHMETIC(>>)
#undef __RELATION
#undef __ARITHMETIC

// Each name gets a type of its own, so that overloads stay apart.
template <int> struct numbered : unknown { using unknown::unknown; };
// clang-format on

} // namespace __launchlint

namespace __launchlint_scope {}

// A template is named after the kinds of its arguments, types and values. The
// last kind repeats.
#define __TEMPLATE(kinds, ...)                                                 \
  template <__VA_ARGS__>                                                       \
  struct __launchlint_template_##kinds : __launchlint::unknown {               \
    using __launchlint::unknown::unknown;                                      \
  };
__TEMPLATE(t, class...)
__TEMPLATE(v, auto...)
__TEMPLATE(tv, class, auto...)
__TEMPLATE(vt, auto, class...)
__TEMPLATE(ttv, class, class, auto...)
__TEMPLATE(tvt, class, auto, class...)
__TEMPLATE(vvt, auto, auto, class...)
__TEMPLATE(tttv, class, class, class, auto...)
__TEMPLATE(tvvt, class, auto, auto, class...)
__TEMPLATE(vvvt, auto, auto, auto, class...)
#undef __TEMPLATE

#define __TYPE(number)                                                         \
  using __launchlint_type_##number = __launchlint::numbered<number>;
#define __TYPES(tens)                                                          \
  __TYPE(tens##0)                                                              \
  __TYPE(tens##1)                                                              \
  __TYPE(tens##2)                                                              \
  __TYPE(tens##3)                                                              \
  __TYPE(tens##4)                                                              \
  __TYPE(tens##5)                                                              \
  __TYPE(tens##6) __TYPE(tens##7) __TYPE(tens##8) __TYPE(tens##9)
// clang-format off
__TYPES() __TYPES(1) __TYPES(2) __TYPES(3) __TYPES(4) __TYPES(5)
// clang-format on
#undef __TYPES
#undef __TYPE
