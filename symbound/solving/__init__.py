"""Finding a result, where the rest of the package checks one. All of it guesses, and the kernel proves the guess."""
