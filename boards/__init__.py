"""The boards, and the flow that makes their bitstreams."""
