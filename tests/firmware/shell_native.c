/*
 * The bare-metal shell's console and memory, on the host. Time is the test's to give: when input runs out, this sends
 * the output so far, its rate and the time-out, and the answer is more input, a time-out or an overflow.
 */
#include <errno.h>
#include <hashsoc/shell.h>
#include <hashsoc/soc.h>
#include <hashsoc/spare_ram.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#define BOOT_BAUD 115200
#define NO_WAIT (UINT32_MAX - 1)

const char hashsoc_os_name[] = "native";

static uint8_t output[1 << 24];
static uint32_t output_bytes, baud = BOOT_BAUD;
static int32_t input_bytes;

__attribute__((constructor)) static void map_ram(void)
{
	uint8_t *ram = mmap((void *)HASHSOC_MAIN_RAM_ORIGIN, HASHSOC_MAIN_RAM_SIZE, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);

	for (size_t i = 0; i < HASHSOC_MAIN_RAM_SIZE; i++)
		ram[i] = (uint8_t)(i % 251);
}

void hashsoc_console_write(const void *data, size_t size)
{
	for (const uint8_t *byte = data; size; size--)
		output[output_bytes++] = *byte++;
}

static void send_output(uint32_t timeout_ms)
{
	fwrite((uint32_t[]){timeout_ms, baud, output_bytes}, sizeof(uint32_t), 3, stdout);
	fwrite(output, 1, output_bytes, stdout);
	fflush(stdout);
	output_bytes = 0;
}

void hashsoc_console_set_baud(uint32_t new_baud)
{
	send_output(NO_WAIT);
	baud = new_baud ? new_baud : BOOT_BAUD;
}

int hashsoc_console_read(uint32_t timeout_ms)
{
	if (input_bytes <= 0) {
		send_output(timeout_ms);
		if (fread(&input_bytes, sizeof(input_bytes), 1, stdin) != 1)
			exit(0);
		if (input_bytes <= 0)
			return input_bytes ? -EOVERFLOW : -ETIMEDOUT;
	}
	input_bytes--;
	return getchar();
}

bool hashsoc_console_interrupted(void)
{
	return false;
}

const uint8_t *const hashsoc_constants_end = (const uint8_t *)HASHSOC_MAIN_RAM_ORIGIN + 20000;

void *hashsoc_spare_ram(size_t *size)
{
	static _Alignas(8) uint8_t spare[30000];

	*size = sizeof(spare);
	return spare;
}

void hashsoc_measure_begin(void)
{
}

void hashsoc_measure_end(void)
{
}

void hashsoc_run_program(void);

int main(void)
{
	hashsoc_run_program();
}
