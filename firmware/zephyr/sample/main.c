/* Hashes through Zephyr's crypto API while another thread works. Only the device is particular to hashsoc. */
#include <string.h>
#include <zephyr/crypto/crypto.h>
#include <zephyr/kernel.h>

static uint8_t message[16 * 1024];
static volatile unsigned turns;

static void count(void *unused1, void *unused2, void *unused3)
{
	for (;;)
		turns++;
}

/* Its priority is below that of main, so it runs only while main sleeps. */
K_THREAD_DEFINE(counter, 512, count, NULL, NULL, NULL, K_LOWEST_APPLICATION_THREAD_PRIO, 0, 0);

int main(void)
{
	const struct device *device = DEVICE_DT_GET_ONE(hashsoc_engine);
	struct hash_ctx session = {.flags = CAP_SYNC_OPS | CAP_SEPARATE_IO_BUFS};
	uint8_t digest[32];
	struct hash_pkt packet = {.in_buf = message, .in_len = sizeof(message), .out_buf = digest};
	char hex[2 * sizeof(digest) + 1];
	int error = device_is_ready(device) ? hash_begin_session(device, &session, CRYPTO_HASH_ALGO_SHA256) : -ENODEV;

	memset(message, 'a', sizeof(message));
	if (!error) {
		error = hash_compute(&session, &packet);
		hash_free_session(device, &session);
	}
	if (error) {
		printk("error: SHA-256 failed with %d\n", error);
		return 0;
	}
	bin2hex(digest, sizeof(digest), hex, sizeof(hex));
	printk("SHA-256 of %zu bytes: %s\n", sizeof(message), hex);
	printk("Meanwhile the other thread counted to %u\n", turns);
	return 0;
}
