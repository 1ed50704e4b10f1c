/* The libraries' FIPS 202 calls, which stop the program if they fail. A stream squeezes `numbers` of bytes in turn. */
#include "harness.h"

#include <hashsoc_mldsa.h>
#include <hashsoc_mlkem.h>

#define WHOLE(function, ...) TASK(whole_##function) { return TIME((function(__VA_ARGS__), 0)); }

WHOLE(mlk_sha3_256, call.out, IN(0))
WHOLE(mlk_sha3_512, call.out, IN(0))
WHOLE(mlk_shake256, call.out, call.out_bytes, IN(0))
WHOLE(mld_shake256, call.out, call.out_bytes, IN(0))

TASK(stream_mlk_shake128)
{
	mlk_shake128ctx state;

	return TIME(({
		mlk_shake128_init(&state);
		mlk_shake128_absorb_once(&state, IN(0));
		for (size_t i = 0, done = 0; call.numbers[i]; done += call.numbers[i++])
			mlk_shake128_squeezeblocks(call.out + done, call.numbers[i] / SHAKE128_RATE, &state);
		mlk_shake128_release(&state);
		0;
	}));
}

#define STREAM(name)                                                                              \
	TASK(stream_##name)                                                                       \
	{                                                                                         \
		name##ctx state;                                                                  \
                                                                                                  \
		return TIME(({                                                                    \
			name##_init(&state);                                                      \
			for (size_t i = 0; call.in[i].size; i++)                                  \
				name##_absorb(&state, IN(i));                                     \
			name##_finalize(&state);                                                  \
			for (size_t i = 0, done = 0; call.numbers[i]; done += call.numbers[i++])  \
				name##_squeeze(call.out + done, call.numbers[i], &state);         \
			name##_release(&state);                                                   \
			0;                                                                        \
		}));                                                                              \
	}

STREAM(mld_shake128)
STREAM(mld_shake256)
