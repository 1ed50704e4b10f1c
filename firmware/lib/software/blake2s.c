/* BLAKE2s (RFC 7693). */
#include "software.h"

typedef uint32_t word;

#define ROUNDS 10

static const uint8_t ROTATIONS[4] = {16, 12, 8, 7};

#include "blake2.h"

const struct hashsoc_software hashsoc_blake2s_software = {start, absorb, finish, output};
