// Templates, lambdas and virtual calls, for names that need demangling.
#include <algorithm>
#include <functional>
#include <vector>

namespace geo
{
struct Shape {
    virtual long area(long scale) const = 0;
};

template <typename T> struct Grid : Shape {
    __attribute__((noinline)) long area(long scale) const override
    {
        std::vector<T> cells(200000);
        std::generate(cells.begin(), cells.end(), [&] { return scale = scale * 48271 % 2147483647; });
        std::sort(cells.begin(), cells.end(), std::greater<T>());
        return cells[0];
    }
};
} // namespace geo

int main()
{
    std::function<long(long)> measure = [](long scale) { return geo::Grid<long>().area(scale) + 1; };
    long sum = 0;
    for (long scale = 1; scale < 15; scale++)
        sum += measure(scale);
    return sum == 0;
}
