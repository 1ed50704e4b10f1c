/* The shell, with no OS. */
#include "editor.h"

#include <errno.h>
#include <hashsoc/print.h>
#include <hashsoc/shell.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = {'\xef', '\xbb', '\xbf'};

static void print_help(void)
{
	for (const struct hashsoc_command *command = hashsoc_commands; command->name; command++)
		hashsoc_print("hash %-8s %s\n", command->name, command->help);
}

static void run(char *line)
{
	char *words[HASHSOC_MAX_ARGUMENTS];

	/* A script saved on Windows may start with one. */
	if (memcmp(line, BYTE_ORDER_MARK, sizeof(BYTE_ORDER_MARK)) == 0)
		line += sizeof(BYTE_ORDER_MARK);

	const int count = hashsoc_split_words(line, words);

	if (count <= 0)
		return;
	if (strcmp(words[0], "hash") == 0)
		hashsoc_command_run(count, words);
	else if (strcmp(words[0], "help") == 0)
		print_help();
	else
		hashsoc_fail(-EINVAL, "unknown command '%s'; see 'help'", words[0]);
}

int main(void)
{
	hashsoc_print_banner();
	for (;;)
		run(read_line());
}
