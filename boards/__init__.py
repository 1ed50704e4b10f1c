"""The boards, and the flow that makes their bitstreams. Each board is the `BOARD` of the module of its name."""

BOARD_NAMES = ("ulx3s", "colorlight-i5", "orangecrab", "arty", "tang-nano-20k")
