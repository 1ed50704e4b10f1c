/* A handler and a running job read the flash while it is erased and written. A failed check ends it with its line. */
#include <hashsoc/algorithms.h>
#include <hashsoc/cycles.h>
#include <hashsoc/driver.h>
#include <string.h>

#define CHECK(condition) \
	if (!(condition)) \
	return __LINE__

#define AT (hashsoc_flash_size / 2) /* the test fills three sectors from here with zeros */
#define CHANGED ((const volatile uint8_t *)HASHSOC_SPIFLASH_ORIGIN + AT)
#define STEADY ((const void *)HASHSOC_SPIFLASH_ORIGIN)
#define STEADY_BYTES 256
#define EXTERNAL_INTERRUPTS 0x800u

static uint8_t right[32];
static volatile enum hashsoc_engine engine;
static volatile unsigned calls_that_waited, wrong;

static __attribute__((interrupt)) void read_flash(void)
{
	const uint32_t start = hashsoc_cycles();
	uint8_t digest[32];

	wrong += hashsoc_hash(&hashsoc_sha256, engine, STEADY, STEADY_BYTES, digest) || memcmp(digest, right, 32);
	calls_that_waited += hashsoc_cycles() - start > 1u << 17; /* longer than either watchdog */
	HASHSOC_CSR_TIMER0_EN = 0;
	HASHSOC_CSR_TIMER0_EV_PENDING = 1;
	HASHSOC_CSR_TIMER0_EN = 1;
}

static int change(void)
{
	return hashsoc_flash_erase(AT, hashsoc_flash_sector_size) || hashsoc_flash_write(AT + 250, right, sizeof right) ||
	       CHANGED[0] != 0xff || CHANGED[250] != right[0];
}

int main(void)
{
	static uint8_t digest[32];
	struct hashsoc_job job;

	CHECK(!hashsoc_hash(&hashsoc_sha256, HASHSOC_HW, STEADY, STEADY_BYTES, right));
	CHECK(!hashsoc_job_init(&job, &hashsoc_sha256, STEADY, STEADY_BYTES, digest));
	hashsoc_engine_start(&job, HASHSOC_JOB_HASH);
	CHECK(!change() && !hashsoc_engine_poll() && !memcmp(digest, right, 32));

	HASHSOC_CSR_TIMER0_LOAD = 3000;
	HASHSOC_CSR_TIMER0_EN = 1;
	HASHSOC_CSR_TIMER0_EV_PENDING = 1;
	HASHSOC_CSR_TIMER0_EV_ENABLE = 1;
	engine = HASHSOC_HW;
	__asm__ volatile("csrw mtvec, %0\n csrw 0xbc0, %1\n csrs mie, %2"
			 :
			 : "r"(read_flash), "r"(1u << HASHSOC_TIMER0_IRQ), "r"(EXTERNAL_INTERRUPTS));
	CHECK(!change() && !wrong && calls_that_waited == 1);
	engine = HASHSOC_SW;
	CHECK(!change() && !wrong && calls_that_waited == 2);
	HASHSOC_CSR_TIMER0_EV_ENABLE = 0;
	return 0;
}
