namespace shapes { // want simple; block

class Box { // want definition
 public:
  Box() = default; // want simple; block
  bool operator<(const Box &other) const { // want method Box.operator<+2; definition
    return side < other.side; // want exit; block
  }
};

template <typename T> // want method Grid.sum+11; definition+1
const T &Grid<T>::sum() {
  auto add = [&](T x) { total += x; }; // want simple; block; lambda add; simple; block
  for (auto &cell : cells) { // want loop; block
    try { // want branch; block
      add(cell); // want simple; block
    } catch (...) { // want case; block+1
      throw; // want exit
    }
  }
  return total; // want exit; block
}

}
