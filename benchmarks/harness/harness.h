/* What a benchmark's C is written with. program.py lays the calls out in memory, and main.c makes them. */
#ifndef HARNESS_H
#define HARNESS_H

#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>

#define CACHE_BYTES 4096

/* As `Call` in program.py. */
struct call {
	const struct hashsoc_algorithm *algorithm;
	enum hashsoc_engine engine;
	uint32_t numbers[4];
	struct {
		const uint8_t *data;
		size_t size;
	} in[4];
	uint8_t *out;
	size_t out_bytes;
};

/* An input as two arguments. */
#define IN(number) call.in[number].data, call.in[number].size

_Noreturn void fail(int error);

/* Ends the program unless the calls give 0. Join several by `?:`, which keeps the first error. */
#define CHECK(calls)                           \
	do {                                   \
		const int error_ = (calls);    \
                                               \
		if (error_)                    \
			fail(error_);          \
	} while (0)

/* The cycles of calls that must give 0. */
#define TIME(calls)                                                   \
	({                                                            \
		const uint32_t start_ = hashsoc_cycles();             \
		const int result_ = (calls);                          \
		const uint32_t cycles_ = hashsoc_cycles() - start_;   \
                                                                      \
		CHECK(result_);                                       \
		(int32_t)cycles_;                                     \
	})

/*
 * The first copy starts where the cache does, so that other code cannot move the copies within it. The loop is part of
 * a copy, so that no other code runs between two runs.
 */
#define COPY(name, number)                                                                           \
	__attribute__((noipa, no_reorder, used, retain, aligned(number ? 256 : CACHE_BYTES)))        \
	int32_t name##_copy_##number(const struct call *call, uint32_t runs)                         \
	{                                                                                            \
		int32_t least = INT32_MAX;                                                           \
                                                                                                     \
		do {                                                                                 \
			const int32_t figure = name(*call);                                          \
                                                                                                     \
			least = figure < least ? figure : least;                                     \
		} while (--runs);                                                                    \
		return least;                                                                        \
	}
#define FOUR_COPIES(name, number) COPY(name, number##0) COPY(name, number##1) COPY(name, number##2) COPY(name, number##3)

/*
 * TASK(name) { ...; return TIME(...); } is a function of `call` that gives a figure and writes `call.out`. It is run
 * again and again, so it leaves its inputs as they are. It has 16 copies, which spread over the instruction cache.
 */
#define TASK(name)                                                                              \
	static inline __attribute__((always_inline)) int32_t name(const struct call call);      \
	FOUR_COPIES(name, 0) FOUR_COPIES(name, 1) FOUR_COPIES(name, 2) FOUR_COPIES(name, 3)     \
	static inline int32_t name(const struct call call)

#endif
