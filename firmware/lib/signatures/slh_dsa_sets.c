#include "slh_dsa_sets.h"

#include <hashsoc/signatures.h>

/* Each row is two sets, such as SLH-DSA-SHA2-128s and SLH-DSA-SHAKE-128s. */
static const struct table_row {
	char name[7];
	uint8_t n, d, h_prime, a, k, lg_w, m;
	bool draft;
} rows[] = {
	/* FIPS 205, Table 2 */
	{"128s", 16, 7, 9, 12, 14, 4, 30, false},
	{"128f", 16, 22, 3, 6, 33, 4, 34, false},
	{"192s", 24, 7, 9, 14, 17, 4, 39, false},
	{"192f", 24, 22, 3, 8, 33, 4, 42, false},
	{"256s", 32, 8, 8, 14, 22, 4, 47, false},
	{"256f", 32, 17, 4, 9, 35, 4, 49, false},
	/* SP 800-230, the initial public draft of April 2026, Table 1 */
	{"128-24", 16, 1, 22, 24, 6, 2, 21, true},
	{"192-24", 24, 1, 21, 25, 9, 3, 32, true},
	{"256-24", 32, 1, 21, 25, 12, 2, 41, true},
};

/* What follows `start` in a text of any case. NULL if the text is NULL, or starts otherwise. */
static const char *after(const char *start, const char *text)
{
	for (; text && *start; start++, text++) {
		if (!hashsoc_likely(*text == *start) && (*start < 'A' || (*text ^ *start) != ('a' ^ 'A')))
			return NULL;
	}
	return text;
}

bool hashsoc_find_parameters(const char *name, struct parameters *set)
{
	const char *const hash = after("SLH-DSA-", name), *const after_sha2 = after("SHA2-", hash);
	const char *const size = after_sha2 ? after_sha2 : after("SHAKE-", hash);

	for (const struct table_row *row = rows; row != rows + sizeof(rows) / sizeof(*rows); row++) {
		const char *const rest = after(row->name, size);

		if (!rest || *rest)
			continue;

		const struct hashsoc_algorithm *const f_hash = after_sha2 ? &hashsoc_sha256 : &hashsoc_shake256;

		*set = (struct parameters){
			row->n, row->d, row->h_prime, row->a, row->k, row->m, winternitz(row->n, row->lg_w),
			.sha2 = after_sha2, .draft = row->draft,
			.f_hash = f_hash, .h_hash = after_sha2 && row->n > 16 ? &hashsoc_sha512 : f_hash,
		};
		return true;
	}
	return false;
}

struct hashsoc_slh_dsa_sizes hashsoc_slh_dsa_sizes_of(const char *parameter_set)
{
	struct parameters set;

	if (!hashsoc_find_parameters(parameter_set, &set))
		return (struct hashsoc_slh_dsa_sizes){0};
	return (struct hashsoc_slh_dsa_sizes){
		.seed = 3 * set.n,
		.secret_key = 4 * set.n,
		.public_key = 2 * set.n,
		.random = set.n,
		.signature = signature_bytes_of(&set),
	};
}
