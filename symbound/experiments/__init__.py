"""The simulations and pictures of the notebooks. They need the `notebooks` extra, and are no public interface."""
