"""The `hashsoc` command."""
