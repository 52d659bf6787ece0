// The complex numbers of CuPy's kernels, where CuPy is not installed.
#pragma once

template <typename T> class alignas(2 * sizeof(T)) complex {
public:
  using value_type = T;

  complex() = default;
  __device__ complex(T Re, T Im = 0) : Re(Re), Im(Im) {}
  template <typename U>
  __device__ complex(complex<U> Z) : Re(Z.real()), Im(Z.imag()) {}

  __device__ T real() const { return Re; }
  __device__ T imag() const { return Im; }
  __device__ void real(T New) { Re = New; }
  __device__ void imag(T New) { Im = New; }

  __device__ complex operator-() const { return {-Re, -Im}; }
  __device__ complex &operator+=(complex Z) { return *this = *this + Z; }
  __device__ complex &operator-=(complex Z) { return *this = *this - Z; }
  __device__ complex &operator*=(complex Z) { return *this = *this * Z; }
  __device__ complex &operator/=(complex Z) { return *this = *this / Z; }

  friend __device__ complex operator+(complex A, complex B) {
    return {A.Re + B.Re, A.Im + B.Im};
  }
  friend __device__ complex operator-(complex A, complex B) { return A + -B; }
  friend __device__ complex operator*(complex A, complex B) {
    return {A.Re * B.Re - A.Im * B.Im, A.Re * B.Im + A.Im * B.Re};
  }
  friend __device__ complex operator/(complex A, complex B) {
    return A * conj(B) * (1 / norm(B));
  }
  friend __device__ bool operator==(complex A, complex B) {
    return A.Re == B.Re && A.Im == B.Im;
  }
  friend __device__ bool operator!=(complex A, complex B) { return !(A == B); }
  friend __device__ complex conj(complex Z) { return {Z.Re, -Z.Im}; }
  friend __device__ T norm(complex Z) { return Z.Re * Z.Re + Z.Im * Z.Im; }
  friend __device__ T abs(complex Z) { return sqrt(norm(Z)); }
  friend __device__ T arg(complex Z) { return atan2(Z.Im, Z.Re); }
  friend __device__ complex exp(complex Z) {
    return complex(cos(Z.Im), sin(Z.Im)) * exp(Z.Re);
  }

private:
  T Re, Im;
};
