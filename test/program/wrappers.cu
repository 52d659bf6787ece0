// Classes that wrap one another behind one virtual method are each followed once.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
__global__ void idle() {}

struct Stage {
  virtual void run(int threads) = 0;
};

#define WRAPPER(Name)                                                          \
  struct Name : Stage {                                                        \
    Stage *inner;                                                              \
    void run(int threads) override {                                           \
      inner->run(threads);                                                     \
      inner->run(threads);                                                     \
      idle<<<1, 32>>>();                                                       \
    }                                                                          \
  };
WRAPPER(A) WRAPPER(B) WRAPPER(C) WRAPPER(D)
WRAPPER(E) WRAPPER(F) WRAPPER(G) WRAPPER(H)

struct Last : Stage {
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}2048{{.*}}[cuda-block-limit]
  void run(int threads) override { idle<<<1, threads>>>(); }
};

void start(Stage *first) { first->run(2048); }

// Where the object's class is known, only its own overrider runs.
struct Tile {
  virtual int side() const { return 64; }
};
struct SmallTile : Tile {
  int side() const override { return 16; }
};
static void square(const Tile &tile) { idle<<<1, dim3(tile.side(), tile.side())>>>(); }
void okKnownClass() { square(SmallTile()); }

// CHECK: 10 analysed, 0 partial, 0 skipped
