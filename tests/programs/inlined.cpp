// All its work is inlined into main, from functions that other files cannot see and that share their short names.
#define INLINED __attribute__((always_inline))

static volatile double total;

namespace
{
struct Parser {
    INLINED void run(int count)
    {
        for (int i = 0; i < count; i++)
            total = total * 0.5 + 1;
    }
};
struct Writer {
    INLINED void run(int count);
};
inline void Writer::run(int count)
{
    for (int i = 0; i < count; i++)
        total = total / 3 + 2;
}
} // namespace

int main(int argc, char **)
{
    int count = 8000000 * argc;
    auto first = [&]() INLINED {
        for (int i = 0; i < count; i++)
            total = total + 1;
    };
    auto second = [&]() INLINED {
        for (int i = 0; i < count; i++)
            total = total / 7 + 1;
    };
    first();
    second();
    Parser().run(count);
    Writer().run(count);
}
