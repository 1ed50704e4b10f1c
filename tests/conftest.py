import os
import signal

from hypothesis import settings

from support.answers import VECTORS

os.environ.pop("HASHSOC_PORT", None)  # no test is for the board on the desk
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job would hand on its deafness to Ctrl-C

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

OPTIONAL = {
    "exhaustive": "long runs over every algorithm and form",
    "synthesis": "runs of Yosys and nextpnr, which take minutes to hours",
}


def pytest_addoption(parser):
    for name, what in OPTIONAL.items():
        parser.addoption(f"--{name}", action="store_true", help=f"include {what}")


def pytest_configure(config):
    for name, what in OPTIONAL.items():
        config.addinivalue_line("markers", f"{name}: {what}; needs --{name}")


def pytest_terminal_summary(terminalreporter):
    if not any(VECTORS.glob("*.rsp")):
        terminalreporter.write_line(
            f"There are no response files in {VECTORS}, so the published known answers were not run: digests were "
            "checked against hashlib and tests/support/digests.txt. See HASHSOC_VECTORS in docs/testing.md.",
            yellow=True,
        )


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        return all(config.getoption(name) for name in OPTIONAL if item.get_closest_marker(name))

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
