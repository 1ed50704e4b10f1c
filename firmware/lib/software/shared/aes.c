/* SubBytes and MixColumns as tables. */
#include "aes.h"

#define ROW0(s) GF_COLUMN(2, 1, 1, 3, s)
#define ROW1(s) GF_COLUMN(3, 2, 1, 1, s)
#define ROW2(s) GF_COLUMN(1, 3, 2, 1, s)
#define ROW3(s) GF_COLUMN(1, 1, 3, 2, s)

/* Aligned to a cache line, so that the tables fill the data cache and do not overlap in it. */
_Alignas(32) const gf_tables hashsoc_aes_tables = {
	{AES_SBOX(ROW0)}, {AES_SBOX(ROW1)}, {AES_SBOX(ROW2)}, {AES_SBOX(ROW3)},
};
