// Moves particles through a field, and reaches every element through a one-line accessor.
// The argument is the number of steps.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Vec2 {
  double x, y;
  Vec2 operator+(const Vec2 &other) const { return {x + other.x, y + other.y}; }
  Vec2 operator*(double factor) const { return {x * factor, y * factor}; }
};

template <typename T> class Grid {
public:
  Grid(int rows, int columns) : rows_(rows), columns_(columns), cells_(rows * columns) {}
  int rows() const { return rows_; }
  int columns() const { return columns_; }
  T &operator()(int row, int column) { return cells_[row * columns_ + column]; }
  T operator()(int row, int column) const { return cells_[row * columns_ + column]; }

private:
  int rows_, columns_;
  std::vector<T> cells_;
};

class Particles {
public:
  explicit Particles(int count) : position_(count), velocity_(count), charge_(count) {}
  int size() const { return static_cast<int>(charge_.size()); }
  const Vec2 &position(int i) const { return position_[i]; }
  void set_position(int i, const Vec2 &position) { position_[i] = position; }
  Vec2 velocity(int i) const { return velocity_[i]; }
  void set_velocity(int i, Vec2 velocity) { velocity_[i] = velocity; }
  double &charge(int i) { return charge_[i]; }

private:
  std::vector<Vec2> position_, velocity_;
  std::vector<double> charge_;
};

static void smooth(const Grid<double> &from, Grid<double> &to) {
#pragma omp parallel for
  for (int i = 1; i < from.rows() - 1; i++)
    for (int j = 1; j < from.columns() - 1; j++)
      to(i, j) = 0.25 * (from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1));
}

static Vec2 gradient(const Grid<double> &field, const Vec2 &at) {
  int i = static_cast<int>(at.x), j = static_cast<int>(at.y);
  return {field(i + 1, j) - field(i, j), field(i, j + 1) - field(i, j)};
}

static bool is_inside(const Grid<double> &field, const Vec2 &at) {
  return at.x >= 0 && at.x < field.rows() - 1 && at.y >= 0 && at.y < field.columns() - 1;
}

static void push(Particles &particles, const Grid<double> &field, double step) {
#pragma omp parallel for
  for (int i = 0; i < particles.size(); i++) {
    Vec2 force = gradient(field, particles.position(i)) * particles.charge(i);
    particles.set_velocity(i, particles.velocity(i) + force * step);
    Vec2 next = particles.position(i) + particles.velocity(i) * step;
    if (is_inside(field, next))
      particles.set_position(i, next);
    else
      particles.set_velocity(i, particles.velocity(i) * -1);
  }
}

int main(int argc, char **argv) {
  const long steps = argc > 1 ? std::atol(argv[1]) : 1;
  const int side = 400;
  Grid<double> field(side, side), scratch(side, side);
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) field(i, j) = scratch(i, j) = 1 + (i * j) % 7;
  Particles particles(100000);
  for (int i = 0; i < particles.size(); i++) {
    particles.set_position(i, {0.5 + i / (side - 2), 0.5 + i % (side - 2)});
    particles.charge(i) = i % 2 ? 1 : -1;
  }
  for (long step = 0; step < steps; step++) {
    smooth(field, scratch);
    smooth(scratch, field);
    push(particles, field, 0.01);
  }
  std::printf("%.6g\n", particles.position(particles.size() / 2).x);
}
