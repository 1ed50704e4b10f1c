/*
 * Makes a call with one secret and then with another, and compares the stack and all else that it was given afterwards.
 * Whatever differs comes from the secret, be it a copy, a pad, a schedule, a state or a spilled register.
 *
 * Define STACK_WORDS first, and `own`: a structure with all that is compared, then `secret`, then what is not compared.
 */
#include "software.h"

#define PAINT 0xdeadbeefu

struct findings {
	unsigned differing_words, stack_bytes;
};

static uint32_t stack_copy[STACK_WORDS], own_copy[sizeof(own) / 4];

/* Apart from the search, so that no register holds the seed when a callee saves it. */
static __attribute__((noinline)) void make_a_secret(void)
{
	static uint32_t seed = 1;

	for (size_t i = 0; i < sizeof(own.secret) / 4; i++)
		((hashsoc_word *)own.secret)[i] = seed = seed * 1664525 + 1013904223;
}

/* Calls nothing between the call and the search, since that would overwrite the stack. */
static __attribute__((noinline)) int search(int (*call)(void), struct findings *found)
{
	volatile uint32_t *top, *const owned = (volatile uint32_t *)&own;

	__asm__("mv %0, sp" : "=r"(top));
	make_a_secret();
	for (volatile uint32_t *word = top - STACK_WORDS; word != top; word++)
		*word = PAINT;

	const int error = call();
	unsigned differing = 0;
	int used = STACK_WORDS;

	while (top[-used] == PAINT)
		used--;
	for (int i = 0; i < used; i++) {
		differing += top[-1 - i] != stack_copy[i];
		stack_copy[i] = top[-1 - i];
	}
	for (size_t i = 0; i < offsetof(typeof(own), secret) / 4; i++) {
		differing += owned[i] != own_copy[i];
		own_copy[i] = owned[i];
	}
	*found = (struct findings){differing, 4 * (unsigned)used};
	return error;
}

/* Nothing is printed for a call that fails. */
static void try(const char *subject, const char *name, int (*call)(void))
{
	static volatile int runs; /* in no register, for the same reason */
	struct findings found;

	for (runs = 2; runs; runs--) {
		if (search(call, &found))
			return;
	}
	printf("%s %s %u %u\n", subject, name, found.differing_words, found.stack_bytes);
}
