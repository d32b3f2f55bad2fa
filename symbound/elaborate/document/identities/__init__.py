"""Facts that a step's own notation brings with it. A step may follow from them, and is never proved by them."""
