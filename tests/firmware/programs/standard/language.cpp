// Every header that comes with hashsoc, and what the language asks of its runtime.
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <initializer_list>
#include <new>

struct alignas(64) Line {
	char bytes[64];
	virtual ~Line() {}
};

struct Farewell {
	const char *words;
	~Farewell() { std::printf("%s", words); }
};

thread_local Farewell farewell{" farewell"};

extern "C" void try_cpp()
{
	for (int count : {1, 3}) {
		Line *volatile one = new Line, *volatile many = new (std::nothrow) Line[count];

		assert(std::uintptr_t(one) % 64 == 0 && std::uintptr_t(many) % 64 == 0);
		delete one;
		delete[] many;
	}
	assert(std::strlen(farewell.words) == 9);
}
