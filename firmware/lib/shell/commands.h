/* What the commands share. A function that fails has printed its "error:" line, and returns a negative errno. */
#ifndef HASHSOC_COMMANDS_H
#define HASHSOC_COMMANDS_H

#include <errno.h>
#include <hashsoc/hashsoc.h>
#include <hashsoc/print.h>
#include <hashsoc/shell.h>
#include <hashsoc/soc.h>

int hashsoc_run_text(int argc, char **argv);
int hashsoc_run_hex(int argc, char **argv);
int hashsoc_run_mem(int argc, char **argv);
int hashsoc_run_mac(int argc, char **argv);
int hashsoc_run_recv(int argc, char **argv);
int hashsoc_run_stream(int argc, char **argv);
int hashsoc_run_framed(int argc, char **argv);
int hashsoc_run_bench(int argc, char **argv);
int hashsoc_run_flash(int argc, char **argv);
int hashsoc_run_list(int argc, char **argv);
int hashsoc_run_info(int argc, char **argv);
int hashsoc_run_selftest(int argc, char **argv);

/* The receiver needs 16 cycles a bit. The UART of a stock LiteX SoC has a fixed rate. */
#ifdef HASHSOC_CSR_UART_PHY_TUNING_WORD
#define HASHSOC_MAX_BAUD (HASHSOC_CLOCK_HZ / 16)
#else
#define HASHSOC_MAX_BAUD 0u
#endif

/* One command runs at a time, so they share their large buffers. This is aligned to a cache line. */
#define HASHSOC_WORK_BYTES ((HASHSOC_MAIN_RAM_SIZE > 96 * 1024 ? 16 : 9) * 1024)
extern void *const hashsoc_work_area;

/* A message that costs no RAM: the firmware's own code, which starts RAM, never changes, and is longer than this. */
#define HASHSOC_SAMPLE ((const uint8_t *)HASHSOC_MAIN_RAM_ORIGIN)
#define HASHSOC_SAMPLE_BYTES (16384 + 8)

int hashsoc_fail_usage(const char *command);
int hashsoc_fail_off_uart(void);

/* Explains an error of the API. Passes 0 through in silence. */
int hashsoc_explain(int error);

/* Arguments */

struct hashsoc_option {
	const char *name; /* NULL ends a list */
	bool takes_value;
	char **found; /* set to the value or, for a flag, to its name */
};

/* Takes the options out of argv. Returns the number of other arguments, which then start at argv[1]. */
int hashsoc_parse_options(int argc, char **argv, const struct hashsoc_option *options);

/* Decimal, or hex after "0x". */
int hashsoc_parse_number(const char *what, const char *text, uint32_t least, uint32_t most, uint32_t *number);

/* Decodes in place, and returns the number of bytes. */
int hashsoc_parse_hex(const char *what, char *text);

int hashsoc_parse_algorithm(const char *name, const struct hashsoc_algorithm **algorithm);

/* A digit's value in any base up to 16; 16 if it is none. */
unsigned hashsoc_digit(char c);

enum hashsoc_construction { HASHSOC_PLAIN, HASHSOC_HMAC, HASHSOC_CSHAKE, HASHSOC_KMAC };

/* The construction's name if it is not defined over the algorithm, or else NULL. */
const char *hashsoc_lacking(enum hashsoc_construction construction, const struct hashsoc_algorithm *algorithm);

#endif
