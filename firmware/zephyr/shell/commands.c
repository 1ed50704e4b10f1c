/* `hash` as a Zephyr shell command, on any backend. */
#include "parts.h"

#include <hashsoc/hashsoc.h>
#include <hashsoc/print.h>
#include <hashsoc/shell.h>
#include <hashsoc/spare_ram.h>
#include <hashsoc_port.h>
#include <zephyr/linker/linker-defs.h>

#define MAX_SIZES_BYTES 8

const char hashsoc_os_name[] = "zephyr";
bool hashsoc_shell_completing;

/* The commands share their buffers, so one shell at a time runs them. */
static K_MUTEX_DEFINE(turn);
static const struct shell *runner;
static unsigned measuring_key;

/* The shell puts a CR before each LF itself. */
static void print_to_runner(const void *data, size_t size)
{
	for (const char *byte = data; size; size--, byte++) {
		if (*byte != '\r')
			shell_fprintf(runner, SHELL_NORMAL, "%c", *byte);
	}
}

static bool has_our_transport(const struct shell *sh)
{
	return IS_ENABLED(CONFIG_HASHSOC_SHELL_TRANSPORT) && sh == shell_backend_uart_get_ptr();
}

static void begin(const struct shell *sh)
{
	k_mutex_lock(&turn, K_FOREVER);
	runner = sh;
	hashsoc_print_redirect = has_our_transport(sh) ? NULL : print_to_runner;
}

static int end(int error)
{
	hashsoc_print_redirect = NULL;
	k_mutex_unlock(&turn);
	return error;
}

int hashsoc_shell_run_line(const struct shell *sh, char *line)
{
	begin(sh);
	return end(hashsoc_run_line(line));
}

void hashsoc_shell_wipe_line(const struct shell *sh)
{
	hashsoc_wipe(sh->ctx->cmd_buff, sizeof(sh->ctx->cmd_buff));
	hashsoc_wipe(sh->ctx->temp_buff, sizeof(sh->ctx->temp_buff));
	hashsoc_wipe(sh->fprintf_ctx->buffer, sh->fprintf_ctx->buffer_size);
}

/* The shell has put the line into its history already. That has no public calls, and none that wipes. */
static void blank_key_in_history(const struct shell *sh)
{
	uint8_t *const line = (uint8_t *)sh->ctx->temp_buff;
	uint16_t size;

	z_shell_history_mode_exit(sh->history);
	if (z_shell_history_get(sh->history, true, line, &size) && hashsoc_line_has_key((char *)line)) {
		/* An entry is its link, then sizes that differ between versions, then the text. */
		uint8_t *const sizes = (uint8_t *)(sh->history->current + 1), *text = sizes;

		while (text <= sizes + MAX_SIZES_BYTES && memcmp(text, line, size) != 0)
			text++;
		if (text <= sizes + MAX_SIZES_BYTES)
			memset(text, ' ', size);
		else
			z_shell_history_purge(sh->history);
	}
	z_shell_history_mode_exit(sh->history);
}

static int end_and_forget(const struct shell *sh, int error)
{
	if (IS_ENABLED(CONFIG_SHELL_HISTORY))
		blank_key_in_history(sh);
	hashsoc_shell_wipe_line(sh);
	return end(error);
}

/* argv[1] is the rest of the line as it was typed, so no wildcard or `-h` in a text means anything to the shell. */
static int run_command(const struct shell *sh, size_t argc, char **argv)
{
	char *const arguments = argc > 1 ? argv[1] : "";

	if (IS_ENABLED(CONFIG_SHELL_HELP_OPT_PARSE) && (!strcmp(arguments, "-h") || !strcmp(arguments, "--help"))) {
		shell_help(sh);
		return SHELL_CMD_HELP_PRINTED;
	}
	begin(sh);
	/* Zephyr's editor drops what does not fit, so by itself it may have cut a full line. */
	if (!has_our_transport(sh) && sh->ctx->cmd_buff_len == CONFIG_SHELL_CMD_BUFF_SIZE - 1)
		return end_and_forget(sh, hashsoc_refuse_long_line(CONFIG_SHELL_CMD_BUFF_SIZE - 2));
	return end_and_forget(sh, hashsoc_run_command(argv[0], arguments));
}

static int refuse_command(const struct shell *sh, size_t argc, char **argv)
{
	begin(sh);
	return end_and_forget(sh, hashsoc_command_run(argc, argv));
}

static void get_algorithm(size_t index, struct shell_static_entry *entry)
{
	const struct hashsoc_algorithm *algorithm = hashsoc_algorithms[index];

	*entry = (struct shell_static_entry){.syntax = algorithm ? algorithm->name : NULL};
}

SHELL_DYNAMIC_CMD_CREATE(algorithms, get_algorithm);

/* The shell splits the arguments of a command that has subcommands. */
static void get_command(size_t index, struct shell_static_entry *entry)
{
	const struct hashsoc_command *command = &hashsoc_commands[index];

	*entry = (struct shell_static_entry){
		.syntax = command->name,
		.help = command->help,
		.subcmd = hashsoc_shell_completing && command->takes_algorithm ? &algorithms : NULL,
		.handler = run_command,
		.args = {.mandatory = 1, .optional = SHELL_OPT_ARG_RAW},
	};
}

SHELL_DYNAMIC_CMD_CREATE(commands, get_command);
SHELL_CMD_REGISTER(hash, &commands, "Hash, and measure hardware against software", refuse_command);

/* Interrupts are locked at a moment when no other thread has the engine. */
void hashsoc_measure_begin(void)
{
	for (;; k_msleep(1)) {
		measuring_key = irq_lock();
		if (hashsoc_port_claim() == 0)
			break;
		irq_unlock(measuring_key);
	}
	hashsoc_port_release();
}

void hashsoc_measure_end(void)
{
	irq_unlock(measuring_key);
}

/* The C library may take all the RAM that is left for its heap. */
#if CONFIG_COMMON_LIBC_MALLOC_ARENA_SIZE < 0 || defined(CONFIG_NEWLIB_LIBC)
#define SPARE_END ROUND_UP(_end, 8)
#else
#define SPARE_END (DT_REG_ADDR(DT_CHOSEN(zephyr_sram)) + DT_REG_SIZE(DT_CHOSEN(zephyr_sram)))
#endif

const uint8_t *const hashsoc_constants_end = (const uint8_t *)__rodata_region_end;
volatile struct hashsoc_placed hashsoc_placed = HASHSOC_NOTHING_PLACED;

void *hashsoc_spare_ram(size_t *size)
{
	*size = hashsoc_free_bytes(ROUND_UP(_end, 8), SPARE_END);
	return (void *)ROUND_UP(_end, 8);
}
