// What C++ needs beyond the C library, where there are no exceptions. An application may replace any of it.
#include <cstdlib>
#include <new>

extern "C" {
#include "../runtime.h"
}

static void *checked(void *memory, std::size_t size)
{
	if (!memory)
		hashsoc_stop("there is no memory left for a new of %d bytes", size, 0);
	return memory;
}

WEAK void *operator new(std::size_t size, const std::nothrow_t &) noexcept { return malloc(size ? size : 1); }
WEAK void *operator new[](std::size_t size, const std::nothrow_t &tag) noexcept { return operator new(size, tag); }
WEAK void *operator new(std::size_t size) { return checked(operator new(size, std::nothrow), size); }
WEAK void *operator new[](std::size_t size) { return operator new(size); }
WEAK void operator delete(void *memory) noexcept { free(memory); }
WEAK void operator delete[](void *memory) noexcept { operator delete(memory); }
WEAK void operator delete(void *memory, std::size_t) noexcept { operator delete(memory); }
WEAK void operator delete[](void *memory, std::size_t) noexcept { operator delete(memory); }

using Alignment = std::align_val_t;

// It asks only malloc(), which the application may have replaced, and keeps that block's address before the object.
WEAK void *operator new(std::size_t size, Alignment to, const std::nothrow_t &) noexcept
{
	const std::size_t step = static_cast<std::size_t>(to) < sizeof(void *) ? sizeof(void *) : static_cast<std::size_t>(to);
	void *const block = size + step > size ? malloc(size + step) : nullptr;

	if (!block)
		return nullptr;

	void **const object = reinterpret_cast<void **>((reinterpret_cast<uintptr_t>(block) + step) & -step);

	object[-1] = block;
	return object;
}
WEAK void *operator new[](std::size_t size, Alignment to, const std::nothrow_t &tag) noexcept
{
	return operator new(size, to, tag);
}
WEAK void *operator new(std::size_t size, Alignment to) { return checked(operator new(size, to, std::nothrow), size); }
WEAK void *operator new[](std::size_t size, Alignment to) { return operator new(size, to); }
WEAK void operator delete(void *memory, Alignment) noexcept { free(memory ? static_cast<void **>(memory)[-1] : memory); }
WEAK void operator delete[](void *memory, Alignment to) noexcept { operator delete(memory, to); }
WEAK void operator delete(void *memory, std::size_t, Alignment to) noexcept { operator delete(memory, to); }
WEAK void operator delete[](void *memory, std::size_t, Alignment to) noexcept { operator delete(memory, to); }

// The one thread ends with the program.
extern "C" int __cxa_atexit(void (*destructor)(void *), void *object, void *library);
extern "C" WEAK int __cxa_thread_atexit(void (*destructor)(void *), void *object, void *library)
{
	return __cxa_atexit(destructor, object, library);
}

extern "C" WEAK void __cxa_deleted_virtual() { hashsoc_stop("a deleted virtual function was called", 0, 0); }
extern "C" WEAK void __cxa_pure_virtual() { hashsoc_stop("a pure virtual function was called", 0, 0); }
extern "C" WEAK void __cxa_throw_bad_array_new_length() { hashsoc_stop("an array for new has a bad length", 0, 0); }
