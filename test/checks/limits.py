"""Prints a file with recursion, 2^40 calls and 2^200 paths."""

print("__device__ int descend(int n) { return n ? descend(n - 1) : 0; }")
print("__global__ void recursive(int *a) { *a = descend(*a); }")
print("__device__ void f0(int *a) { ++*a; }")
for depth in range(1, 21):
    print(f"__device__ void f{depth}(int *a) {{ {f'f{depth - 1}(a); ' * 4}}}")
print("__global__ void exploding(int *a) { f20(a); }")
branches = "".join(f"if (n & {k}) i += {k}; " for k in range(1, 201))
print(f"__global__ void branching(int *a, int n) {{ int i = 0; {branches} a[i] = 0; }}")
print("void run(int *a, int n) {")
print("  recursive<<<1, 32>>>(a);")
print("  exploding<<<1, 32>>>(a);")
print("  branching<<<1, 32>>>(a, n);")
print("  branching<<<1, 2048>>>(a, n);")
print("}")
