/* The table of commands, and what they share. */
#include "commands.h"
#include "load.h"

#include <string.h>

const struct hashsoc_command hashsoc_commands[] = {
	{"text", "ALG TEXT [-e hw|sw] [-l BYTES] [-C TEXT]: hash a text; quote it if it has spaces", true, hashsoc_run_text},
	{"hex", "ALG HEX [-e hw|sw] [-l BYTES] [-C TEXT]: hash bytes given in hex", true, hashsoc_run_hex},
	{"mem", "ALG ADDR LEN [-e hw|sw] [-l BYTES] [-C TEXT]: hash a range of memory", true, hashsoc_run_mem},
	{"hmac", "ALG KEYHEX TEXT [-e hw|sw]: authenticate a text", true, hashsoc_run_mac},
	{"kmac", "ALG KEYHEX TEXT [-e hw|sw] [-l BYTES] [-C TEXT]: the same over SHAKE", true, hashsoc_run_mac},
	{"recv", "ALG [-e hw|sw] [-l BYTES] [-C TEXT] [-k KEYHEX] [-c] [-s ADDR]: hash files sent by YMODEM", true,
	 hashsoc_run_recv},
	{"stream", "BAUD: serve `hashsoc sum` and `hashsoc.connect()`", false, hashsoc_run_stream},
	{"framed", "WORD COMMAND: answer the host", false, hashsoc_run_framed},
#ifdef HASHSOC_TAKES_PROGRAMS
	{"start", "ADDR LEN: start what `hashsoc run` has sent", false, hashsoc_run_start},
#endif
	{"bench", "[ALG|all] [SIZE...] [--cold] [--hmac|--kmac|--cshake] [--batch N] [--offset K] [--update N] [--squeeze N] [--steps N] [--value N] [--source M]: count cycles",
	 true, hashsoc_run_bench},
#ifdef HASHSOC_CSR_FLASH_CONTROL
	{"flash", "unprotect|quad: change the flash's settings for good", false, hashsoc_run_flash},
#endif
	{"list", "(no arguments): show the algorithms", false, hashsoc_run_list},
	{"info", "(no arguments): show the SoC and the firmware", false, hashsoc_run_info},
	{"selftest", "(no arguments): check known answers on every engine", false, hashsoc_run_selftest},
	{NULL, NULL, false, NULL},
};

static _Alignas(32) uint8_t work_area[HASHSOC_WORK_BYTES];
void *const hashsoc_work_area = work_area;

static const struct hashsoc_command *find_command(const char *name)
{
	const struct hashsoc_command *command = hashsoc_commands;

	while (command->name && strcmp(command->name, name) != 0)
		command++;
	return command->name ? command : NULL;
}

int hashsoc_command_run(int argc, char **argv)
{
	if (argc < 2)
		return hashsoc_fail(-EINVAL, "hash needs a command; see 'help'");

	const struct hashsoc_command *command = find_command(argv[1]);

	if (!command)
		return hashsoc_fail(-EINVAL, "unknown command 'hash %s'; see 'help'", argv[1]);
	return command->run(argc - 1, argv + 1);
}

int hashsoc_fail_usage(const char *command)
{
	return hashsoc_fail(-EINVAL, "usage: hash %s %s", command, find_command(command)->help);
}

int hashsoc_fail_off_uart(void)
{
	return hashsoc_fail(-ENOTSUP, "files can be sent only to the shell on the UART");
}

const char *hashsoc_lacking(enum hashsoc_construction construction, const struct hashsoc_algorithm *algorithm)
{
	if (construction == HASHSOC_HMAC)
		return algorithm->extendable || algorithm->digest_bytes > algorithm->block_bytes ? "HMAC" : NULL;
	if (construction == HASHSOC_PLAIN || !strcmp(algorithm->name, "shake128") || !strcmp(algorithm->name, "shake256"))
		return NULL;
	return construction == HASHSOC_KMAC ? "KMAC" : "cSHAKE";
}

int hashsoc_explain(int error)
{
	switch (error) {
	case 0:
		return 0;
	case -ENODEV:
		return hashsoc_fail(error, "this firmware was built for other gateware; only '-e sw' works");
	case -EFAULT:
		return hashsoc_fail(error, "that range is not memory; see 'hash info'");
	case -EBUSY:
		return hashsoc_fail(error, "the hash engine is in use");
	case -EIO:
		return hashsoc_fail(error, "the bus failed the hash engine");
	case -ETIMEDOUT:
		return hashsoc_fail(error, "the hash engine took too long");
	case -ECANCELED:
		return hashsoc_fail(error, "stopped by Ctrl-C");
	default:
		return hashsoc_fail(error, "the hash failed with errno %d", -error);
	}
}
