/* Each call of the headers for mlkem-native and mldsa-native, on a message that counts up. Each prints its output. */
#include <hashsoc_mldsa.h>
#include <hashsoc_mlkem.h>
#include <stdio.h>

static uint8_t message[300], output[2 * SHAKE128_RATE];

static void show(size_t size)
{
	for (size_t i = 0; i < size; i++)
		printf("%02x", output[i]);
	printf("\n");
}

#define IN_PARTS(name)                                       \
	mld_##name##_init(&state);                           \
	mld_##name##_absorb(&state, message, 66);            \
	mld_##name##_absorb(&state, message + 66, 234);      \
	mld_##name##_finalize(&state);                       \
	mld_##name##_squeeze(output, 33, &state);            \
	mld_##name##_squeeze(output + 33, 167, &state);      \
	mld_##name##_release(&state)

int main(void)
{
	struct hashsoc_context state;

	for (size_t i = 0; i < sizeof(message); i++)
		message[i] = (uint8_t)i;
	mlk_sha3_256(output, message, sizeof(message));
	show(32);
	mlk_sha3_512(output, message, 33);
	show(64);
	mlk_shake256(output, 128, message, 33);
	show(128);
	mlk_shake128_init(&state);
	mlk_shake128_absorb_once(&state, message, 34);
	mlk_shake128_squeezeblocks(output, 1, &state);
	mlk_shake128_squeezeblocks(output + SHAKE128_RATE, 1, &state);
	mlk_shake128_release(&state);
	show(sizeof(output));
	mld_shake256(output, 64, message, sizeof(message));
	show(64);
	IN_PARTS(shake128);
	show(200);
	IN_PARTS(shake256);
	show(200);
}
