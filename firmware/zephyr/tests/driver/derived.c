/* The calls that are built on hashing, from a thread. The library's own tests have their whole vectors. */
#include "support.h"

#include <hashsoc/signatures.h>

ZTEST_SUITE(derived, NULL, NULL, NULL, NULL, NULL);

ZTEST(derived, test_keys_are_derived)
{
	uint8_t secret[22], key[16];

	/* RFC 7914, section 11 */
	zassert_ok(hashsoc_pbkdf2(&hashsoc_sha256, HASHSOC_HW, "passwd", 6, "salt", 4, 1, key, sizeof(key)));
	zassert_mem_equal(key, "\x55\xac\x04\x6e\x56\xe3\x08\x9f\xec\x16\x91\xc2\x25\x44\xb6\x05", sizeof(key));

	/* RFC 5869, A.3 */
	memset(secret, 0x0b, sizeof(secret));
	zassert_ok(hashsoc_hkdf(&hashsoc_sha256, HASHSOC_HW, secret, sizeof(secret), NULL, 0, NULL, 0, key, sizeof(key)));
	zassert_mem_equal(key, "\x8d\xa4\xe7\x75\xa5\x63\xc1\x8f\x71\x5f\x80\x2a\x06\x3c\x5a\x31", sizeof(key));
}

ZTEST(derived, test_a_value_is_iterated)
{
	struct hashsoc_context start;
	digest_buffer value, once;

	memcpy(value, message, 32);
	zassert_ok(hashsoc_hash(&hashsoc_sha256, HASHSOC_SW, value, 32, once));
	zassert_ok(hashsoc_init(&start, &hashsoc_sha256, HASHSOC_HW));
	zassert_ok(hashsoc_iterate(&start, NULL, 0, value, 32, 2));
	check_digest(&hashsoc_sha256, once, 32, value);
}

ZTEST(derived, test_signatures_that_are_noise_are_refused)
{
	/* One level, of LMS_SHA256_M32_H5 and LMOTS_SHA256_N32_W8. */
	static const uint8_t lms_key[60] = {[3] = 1, [7] = 5, [11] = 4};

	zassert_equal(hashsoc_lms_verify(HASHSOC_HW, lms_key, sizeof(lms_key), "abc", 3, message, 1296), -EBADMSG);
	zassert_equal(hashsoc_slh_dsa_verify("SLH-DSA-SHA2-128s", HASHSOC_HW, message, 32, "abc", 3, NULL, 0, message, 7856),
		      -EBADMSG);
}

static struct {
	bool is_signing;
	unsigned hashes;
	uint32_t longest_cycles;
} meanwhile;

static void hash_each_tick(void *unused1, void *unused2, void *unused3)
{
	for (digest_buffer digest; meanwhile.is_signing; k_sleep(K_TICKS(1))) {
		const uint32_t start = k_cycle_get_32();

		meanwhile.hashes += hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, message, SHORT_BYTES, digest) == 0;
		meanwhile.longest_cycles = MAX(meanwhile.longest_cycles, k_cycle_get_32() - start);
	}
}

ZTEST(derived, test_a_signing_longer_than_the_time_out_shares_the_engine)
{
	static const char set[] = "SLH-DSA-SHAKE-128f";
	static uint8_t key[64], signature[17088];

	zassert_ok(hashsoc_slh_dsa_keygen(set, HASHSOC_HW, message, 48, key, sizeof(key)));
	meanwhile.is_signing = true;

	const k_tid_t other = spawn(0, hash_each_tick, NULL);
	const int64_t start = k_uptime_get();

	k_thread_priority_set(other, CONFIG_ZTEST_THREAD_PRIORITY - 1);
	zassert_ok(hashsoc_slh_dsa_sign(set, HASHSOC_HW, key, sizeof(key), "abc", 3, NULL, 0, message, 16, signature,
					sizeof(signature)));
	meanwhile.is_signing = false;
	zassert_true(k_uptime_get() - start > CONFIG_HASHSOC_TIMEOUT_MS);
	zassert_ok(k_thread_join(other, PATIENCE));
	zassert_true(meanwhile.hashes > 10 && meanwhile.longest_cycles < k_ticks_to_cyc_floor32(1));
	zassert_ok(hashsoc_slh_dsa_verify(set, HASHSOC_HW, key + 32, 32, "abc", 3, NULL, 0, signature, sizeof(signature)));
}
