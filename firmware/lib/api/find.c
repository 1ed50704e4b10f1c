/* Algorithms by the names that people type. */
#include <hashsoc/hashsoc.h>
#include <string.h>

#define MAX_KEY_BYTES 16

/* What all spellings of a name share. False if it is too long to be any. */
static bool make_key(const char *name, char key[MAX_KEY_BYTES])
{
	size_t length = 0;

	for (; *name; name++) {
		/* In UTF-8, the o of Groestl as ø, Ø, ö or Ö. */
		bool slashed = name[0] == '\xc3' && ((name[1] | 0x20) == '\xb8' || (name[1] | 0x20) == '\xb6');

		if (length + 2 >= MAX_KEY_BYTES)
			return false;
		if (slashed) {
			key[length++] = 'o';
			key[length++] = 'e';
			name++;
		} else if (*name != '-' && *name != '_' && *name != ' ') {
			key[length++] = *name >= 'A' && *name <= 'Z' ? (char)(*name | 0x20) : *name;
		}
	}
	key[length] = '\0';
	if (length == 7 && memcmp(key, "sha2", 4) == 0)
		memmove(key + 3, key + 4, 4);
	return true;
}

const struct hashsoc_algorithm *hashsoc_find(const char *name)
{
	char wanted[MAX_KEY_BYTES], key[MAX_KEY_BYTES];

	if (!name || !make_key(name, wanted))
		return NULL;
	for (const struct hashsoc_algorithm *const *each = hashsoc_algorithms; *each; each++) {
		if (make_key((*each)->name, key) && strcmp(key, wanted) == 0)
			return *each;
	}
	return NULL;
}
