/* Makes each FIPS 202 call that comes on the UART, through the libraries' headers. Prints its cycles and its output. */
#include <hashsoc/cycles.h>
#include <hashsoc_mldsa.h>
#include <hashsoc_mlkem.h>
#include <stdio.h>

/* As in fips202_calls.py. */
enum kind { KEM_SHA3_256, KEM_SHA3_512, KEM_SHAKE256, KEM_STREAM128, DSA_SHAKE256, DSA_STREAM128, DSA_STREAM256 };

/* A stream absorbs and squeezes in parts. A size of 0 ends each list. */
struct call {
	uint32_t kind, absorbed[4], squeezed[3];
};

static uint8_t input[2048], output[1024];

#define DSA_STREAM(name)                                                         \
	do {                                                                     \
		mld_##name##_init(&state);                                       \
		for (const uint32_t *size = call->absorbed; *size; in += *size++)  \
			mld_##name##_absorb(&state, in, *size);                  \
		mld_##name##_finalize(&state);                                   \
		for (const uint32_t *size = call->squeezed; *size; out += *size++) \
			mld_##name##_squeeze(out, *size, &state);                \
		mld_##name##_release(&state);                                    \
	} while (0)

static void make(const struct call *call)
{
	struct hashsoc_context state;
	const uint8_t *in = input;
	uint8_t *out = output;

	switch (call->kind) {
	case KEM_SHA3_256:
		return mlk_sha3_256(out, in, call->absorbed[0]);
	case KEM_SHA3_512:
		return mlk_sha3_512(out, in, call->absorbed[0]);
	case KEM_SHAKE256:
		return mlk_shake256(out, call->squeezed[0], in, call->absorbed[0]);
	case KEM_STREAM128:
		mlk_shake128_init(&state);
		mlk_shake128_absorb_once(&state, in, call->absorbed[0]);
		for (const uint32_t *size = call->squeezed; *size; out += *size++)
			mlk_shake128_squeezeblocks(out, *size / SHAKE128_RATE, &state);
		return mlk_shake128_release(&state);
	case DSA_SHAKE256:
		return mld_shake256(out, call->squeezed[0], in, call->absorbed[0]);
	case DSA_STREAM128:
		DSA_STREAM(shake128);
		return;
	default:
		DSA_STREAM(shake256);
	}
}

int main(void)
{
	for (size_t i = 0; i < sizeof(input); i++)
		input[i] = (uint8_t)i;
	for (struct call call; fread(&call, sizeof(call), 1, stdin); input[0]++) {
		const uint32_t start = hashsoc_cycles();

		make(&call);
		printf("%lu ", hashsoc_cycles() - start);
		for (size_t i = 0; i < call.squeezed[0] + call.squeezed[1]; i++)
			putchar("0123456789abcdef"[output[i] >> 4]), putchar("0123456789abcdef"[output[i] & 15]);
		putchar('\n');
	}
}
