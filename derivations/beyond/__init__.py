"""Results that the paper does not contain."""
