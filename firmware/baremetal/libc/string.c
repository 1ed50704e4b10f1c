/* Copying and filling go by words, because they are part of every software hash's cost. */
#pragma GCC optimize("no-tree-loop-distribute-patterns") /* or GCC would turn these loops into calls to themselves */

#include <stdint.h>
#include <string.h>

typedef uint32_t __attribute__((may_alias)) word;

void *memcpy(void *restrict to, const void *restrict from, size_t size)
{
	uint8_t *out = to, *const end = out + size;
	const uint8_t *in = from;

	if (((uintptr_t)out | (uintptr_t)in) % 4 == 0) {
		for (; end - out >= 8; out += 8, in += 8) {
			word first = ((const word *)in)[0], second = ((const word *)in)[1];

			((word *)out)[0] = first;
			((word *)out)[1] = second;
		}
	}
	for (; end - out >= 4; out += 4, in += 4) {
		uint8_t a = in[0], b = in[1], c = in[2], d = in[3];

		out[0] = a;
		out[1] = b;
		out[2] = c;
		out[3] = d;
	}
	while (out < end)
		*out++ = *in++;
	return to;
}

void *memmove(void *to, const void *from, size_t size)
{
	uint8_t *out = to;
	const uint8_t *in = from;

	for (size_t i = 0; i < size; i++) {
		size_t place = out < in ? i : size - 1 - i;

		out[place] = in[place];
	}
	return to;
}

void *memset(void *to, int value, size_t size)
{
	uint8_t *out = to, *const end = out + size;
	word fill = (uint8_t)value * 0x01010101u;

	while ((uintptr_t)out % 4 && out < end)
		*out++ = (uint8_t)value;
	for (; end - out >= 16; out += 16)
		((word *)out)[0] = ((word *)out)[1] = ((word *)out)[2] = ((word *)out)[3] = fill;
	for (; end - out >= 4; out += 4)
		*(word *)out = fill;
	while (out < end)
		*out++ = (uint8_t)value;
	return to;
}

int memcmp(const void *left, const void *right, size_t size)
{
	for (const uint8_t *a = left, *b = right; size; size--, a++, b++) {
		if (*a != *b)
			return *a - *b;
	}
	return 0;
}

int strcmp(const char *left, const char *right)
{
	while (*left && *left == *right) {
		left++;
		right++;
	}
	return (uint8_t)*left - (uint8_t)*right;
}

size_t strlen(const char *text)
{
	size_t length = 0;

	while (text[length])
		length++;
	return length;
}
