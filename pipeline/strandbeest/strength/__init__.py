"""Whether a leg is strong enough: its statics, loads and limits, and its links as beams."""
