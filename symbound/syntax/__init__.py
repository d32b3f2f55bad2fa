"""From tokens to displays, sentences and statement trees."""
