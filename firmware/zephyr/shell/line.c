/* A line of input, once it has been edited. */
#include "line.h"

#include <errno.h>
#include <hashsoc/print.h>
#include <hashsoc/shell.h>
#include <string.h>

#define PASTE_PAUSE_MS 20

int hashsoc_run_line(char *line)
{
	char *words[HASHSOC_MAX_ARGUMENTS];
	const int count = hashsoc_split_words(line + (strncmp(line, "\xef\xbb\xbf", 3) ? 0 : 3), words);

	if (count <= 0)
		return count;
	if (strcmp(words[0], "hash") == 0)
		return hashsoc_command_run(count, words);
	if (strcmp(words[0], "help") != 0)
		return hashsoc_fail(-EINVAL, "unknown command '%s'; see 'help'", words[0]);
	for (const struct hashsoc_command *command = hashsoc_commands; command->name; command++)
		hashsoc_print("hash %-8s %s\n", command->name, command->help);
	return 0;
}

int hashsoc_refuse_line(int error)
{
	if (error == -ERANGE)
		return hashsoc_fail(error, "the line is longer than %d bytes", HASHSOC_MAX_LINE_BYTES);
	for (int byte = 0; byte != '\n' && byte != '\r' && byte != -ETIMEDOUT;)
		byte = hashsoc_console_read(PASTE_PAUSE_MS);
	return hashsoc_fail(error, "input came faster than it was used, and some was lost");
}
