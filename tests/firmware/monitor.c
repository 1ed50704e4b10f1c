/*
 * Lets a test read and write memory and call the library, on the simulated SoC or natively under sanitizers.
 * Numbers cross the console as 8 bytes, lowest first. The other side is support/monitor.py.
 */
#include <hashsoc/hashsoc.h>
#include <hashsoc/shell.h>
#include <hashsoc/signatures.h>
#include <string.h>

#include "monitor.h"

static uintptr_t find(const char *name)
{
	return (uintptr_t)hashsoc_find(name);
}

static uintptr_t size_of(uintptr_t type)
{
	return (size_t[]){sizeof(struct hashsoc_context), sizeof(struct hashsoc_hmac_key), sizeof(struct hashsoc_job),
			  sizeof(void *), sizeof(struct hashsoc_cshake)}[type];
}

static void slh_dsa_sizes(const char *set, struct hashsoc_slh_dsa_sizes *sizes)
{
	*sizes = hashsoc_slh_dsa_sizes_of(set);
}

static const struct monitor_function functions[] = {
	FUNCTION(find), FUNCTION(size_of), FUNCTION(monitor_allocate), FUNCTION(monitor_free_all),
	FUNCTION(hashsoc_has), FUNCTION(hashsoc_hash), FUNCTION(hashsoc_xof), FUNCTION(hashsoc_hash_segments),
	FUNCTION(hashsoc_init), FUNCTION(hashsoc_init_keyed), FUNCTION(hashsoc_update), FUNCTION(hashsoc_final),
	FUNCTION(hashsoc_update_copy), FUNCTION(hashsoc_squeeze), FUNCTION(hashsoc_wipe),
	FUNCTION(hashsoc_hmac_prepare), FUNCTION(hashsoc_hmac), FUNCTION(hashsoc_hmac_verify),
	FUNCTION(hashsoc_hmac_init), FUNCTION(hashsoc_hmac_final),
	FUNCTION(hashsoc_lms_verify), FUNCTION(hashsoc_slh_dsa_verify), FUNCTION(hashsoc_slh_dsa_verify_digest),
	FUNCTION(hashsoc_slh_dsa_keygen), FUNCTION(hashsoc_slh_dsa_sign), FUNCTION(hashsoc_slh_dsa_sign_digest),
	FUNCTION(slh_dsa_sizes),
	FUNCTION(hashsoc_iterate), FUNCTION(hashsoc_pbkdf2), FUNCTION(hashsoc_hkdf),
	FUNCTION(hashsoc_kmac), FUNCTION(hashsoc_kmac_init), FUNCTION(hashsoc_kmac_final), FUNCTION(hashsoc_kmac_continue),
	FUNCTION(hashsoc_cshake_init), FUNCTION(hashsoc_cshake_update), FUNCTION(hashsoc_cshake_squeeze),
	FUNCTION(hashsoc_job_xof), FUNCTION(hashsoc_job_continue), FUNCTION(hashsoc_job_hmac),
	FUNCTION(hashsoc_job_iterate), FUNCTION(hashsoc_job_init), FUNCTION(hashsoc_batch),
	{NULL, NULL},
};

static void receive(void *data, size_t size)
{
	for (uint8_t *byte = data; size;) {
		int got = hashsoc_console_read(1000);

		if (got >= 0) {
			*byte++ = (uint8_t)got;
			size--;
		}
	}
}

static uintptr_t receive_number(void)
{
	uint64_t number;

	receive(&number, sizeof(number));
	return (uintptr_t)number;
}

static void send_number(uint64_t number)
{
	hashsoc_console_write(&number, sizeof(number));
}

static uintptr_t look_up(const struct monitor_function *table, const char *name)
{
	while (table->name && strcmp(table->name, name))
		table++;
	return (uintptr_t)table->function;
}

int main(void)
{
	for (;;) {
		char command, name[32];
		uintptr_t a[13] = {0};

		receive(&command, 1);

		uintptr_t first = receive_number(), size = receive_number();

		if (command == 'w') {
			receive((void *)first, size);
		} else if (command == 'r') {
			hashsoc_console_write((void *)first, size);
		} else if (command == 's') {
			receive(name, size);
			send_number(look_up(functions, name) | look_up(monitor_target_functions, name));
		} else {
			for (size_t i = 0; i < size; i++)
				a[i] = receive_number();

			uint32_t start = monitor_cycles();
			uintptr_t result = ((monitor_call)first)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8],
								 a[9], a[10], a[11], a[12]);
			uint32_t cycles = monitor_cycles() - start;

			send_number(result);
			send_number(cycles);
		}
	}
}
