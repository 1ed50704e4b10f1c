"""Every figure of the manual: python -m benchmarks"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for `support`, which has other people's signers and SoCs
