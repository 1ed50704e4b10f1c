/* A padding rule of the catalogue, as the generated table holds it. Internal. */
#ifndef HASHSOC_PADDING_H
#define HASHSOC_PADDING_H

#include <stdbool.h>
#include <stdint.h>

struct hashsoc_padding {
	const uint8_t *trailer; /* ends the last block; its length field is zero here */
	uint8_t trailer_bytes;
	uint8_t length_offset;
	uint8_t length_bytes;
	uint8_t marker;
	uint8_t min_bytes; /* where this is 0, a full block of message may be the last block */
	bool big_endian;
	bool counts_blocks;
};

#endif
