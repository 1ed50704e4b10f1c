"""`hashsoc sim --profile`."""

import re
from pathlib import Path

from support.command import hashsoc

MAIN = """
    #include <hashsoc/algorithms.h>
    #include <hashsoc/cycles.h>
    #include <stdio.h>
    static __attribute__((noinline)) void spin(void) { for (volatile int i = 0; i < 100000; i++) {} }
    int main(void)
    {
        uint8_t digest[32];
        const uint32_t start = hashsoc_cycles();
        spin();
        const uint32_t spun = hashsoc_cycles() - start;
        hashsoc_hash(&hashsoc_sha256, HASHSOC_SW, (void *)HASHSOC_MAIN_RAM_ORIGIN, 20000, digest);
        printf("%lu %lu", spun, hashsoc_cycles());
        return 3;
    }
"""


def test_a_profile_adds_up_to_the_programs_own_count_and_changes_no_cycle(tmp_path):
    Path(tmp_path, "main.c").write_text(MAIN)
    done = hashsoc("sim", "--app", tmp_path, "--profile")
    rows = re.findall(r"^ *([\d,]+) +[\d.]+%  (.+)$", done.stderr.decode(), re.MULTILINE)
    cycles = {name: int(count.replace(",", "")) for count, name in rows}
    spun, total = map(int, done.stdout.split())
    assert abs(cycles["spin"] - spun) < 100
    assert total < cycles.pop("total") == sum(cycles.values()) < 1.01 * total
    assert done.returncode == 1 and done.stderr.endswith(b"error: main returned 3\n")
    assert hashsoc("sim", "--app", tmp_path).stdout == done.stdout


def test_a_load_from_null_waits_as_long_as_the_manual_says():
    done = hashsoc("sim", "--app", Path(__file__).parent / "programs" / "endings", "--profile", input=b"null")
    assert re.search(rb" 131,\d{3} +[\d.]+%  load\n", done.stderr)
