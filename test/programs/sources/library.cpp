// The C++ library: containers, virtual calls, regular expressions and streams, on a heap that has to grow.
#include <algorithm>
#include <iostream>
#include <map>
#include <memory>
#include <numeric>
#include <random>
#include <regex>
#include <sstream>
#include <unordered_map>
#include <vector>

struct Shape {
  virtual ~Shape() = default;
  virtual double area() const = 0;
};

template <int Sides> struct Polygon : Shape {
  double side;
  explicit Polygon(double side) : side(side) {}
  double area() const override { return Sides * side * side / (4 * std::tan(M_PI / Sides)); }
};

int main() {
  std::mt19937_64 random(1);
  std::stringstream text;
  for (int i = 0; i < 20000; i++) text << char('a' + random() % 5) << random() % 300 << ' ';
  std::map<std::string, int> counts;
  for (std::string word; text >> word;) counts[word]++;
  std::regex pattern("([b-d])(\\d)\\2+");
  for (auto &[word, count] : counts) {
    if (std::regex_match(word, pattern)) std::cout << word << ' ' << count << '\n';
  }

  std::vector<uint64_t> numbers(1 << 20);
  std::generate(numbers.begin(), numbers.end(), std::ref(random));
  std::stable_sort(numbers.begin(), numbers.end());
  std::unordered_map<uint32_t, uint64_t> sums;
  for (uint64_t number : numbers) sums[number % 10007] += number;
  std::cout << std::hex << numbers[numbers.size() / 2] << ' ' << sums[42] << '\n';

  std::vector<std::unique_ptr<Shape>> shapes;
  for (int i = 1; i < 1000; i++) {
    if (random() & 1) shapes.push_back(std::make_unique<Polygon<3>>(i));
    else shapes.push_back(std::make_unique<Polygon<7>>(1.0 / i));
  }
  auto add = [](double total, auto &shape) { return total + shape->area(); };
  std::cout << std::fixed << std::accumulate(shapes.begin(), shapes.end(), 0.0, add) << '\n';
}
