/* Takes the place of the driver in a native build. No algorithm has a core there, so nothing may come here. */
#include <stdlib.h>

#define ABSENT(name) void hashsoc_hardware_##name(void) { abort(); }

ABSENT(hash)
ABSENT(hash_segments)
ABSENT(update)
ABSENT(copy)
ABSENT(begin)
ABSENT(final)
ABSENT(conclude)
ABSENT(conclude_segments)
ABSENT(squeeze)
ABSENT(iterate)
ABSENT(hmac)
ABSENT(repeat_hmac)
ABSENT(batch)
ABSENT(start_batch)
ABSENT(finish_batch)
ABSENT(reveal)
