"""Logistic regression with weight decay, and real minibatch SGD on it."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit


@dataclass(frozen=True)
class Logistic:
    """Each example is a row y·x, so that θ classifies it correctly where the row times θ is positive."""

    train: np.ndarray
    held_out: np.ndarray
    decay: float

    def gradients(self, theta: np.ndarray) -> np.ndarray:
        """A row for each training example."""
        return self.decay * theta - expit(-self.train @ theta)[:, None] * self.train

    def hessian(self, theta: np.ndarray) -> np.ndarray:
        margins = self.train @ theta
        weighted = self.train * np.sqrt(expit(margins) * expit(-margins))[:, None]
        return weighted.T @ weighted / len(weighted) + self.decay * np.eye(len(theta))

    @cached_property
    def minimum(self) -> np.ndarray:
        """θ*, by Newton's method."""
        theta = np.zeros(self.train.shape[1])
        for _ in range(50):
            step = np.linalg.solve(self.hessian(theta), self.gradients(theta).mean(axis=0))
            theta = theta - step
            if np.linalg.norm(step) < 1e-13:
                return theta
        raise ArithmeticError("Newton's method did not converge")

    @cached_property
    def A(self) -> np.ndarray:
        return self.hessian(self.minimum)

    @cached_property
    def C(self) -> np.ndarray:
        return np.cov(self.gradients(self.minimum), rowvar=False, bias=True)

    def errors(self, thetas: np.ndarray) -> tuple[float, float]:
        """The 0-1 loss on the training and on the held-out examples, averaged over the rows of `thetas`."""
        return float(np.mean(thetas @ self.train.T <= 0)), float(np.mean(thetas @ self.held_out.T <= 0))


def breast_cancer(samples: int = 400, decay: float = 0.01, seed: int = 0) -> Logistic:
    """scikit-learn's 569 tumours, split at random, standardised on the training part, with a constant feature."""
    from sklearn.datasets import load_breast_cancer

    features, labels = load_breast_cancer(return_X_y=True)
    order = np.random.RandomState(seed).permutation(len(labels))  # the one stream that NumPy promises never to change
    features, signs = features[order], 2.0 * labels[order] - 1
    features = (features - features[:samples].mean(axis=0)) / features[:samples].std(axis=0)
    rows = signs[:, None] * np.column_stack([features, np.ones(len(signs))])
    return Logistic(rows[:samples], rows[samples:], decay)


def sgd(model: Logistic, lr: float, batch_size: int, runs: int = 128, length: float = 8, seed: int = 0) -> np.ndarray:
    """Iterates of independent runs of SGD after they have settled, a row each. Batches are drawn with replacement.

    Time is counted in relaxations of the flattest direction, 1/(lr·decay) steps each: a run starts at θ*, spends
    2.5 of them unrecorded, and is then recorded 20 times in each of `length` more.
    """
    random = np.random.RandomState(seed)
    stride = math.ceil(1 / (lr * model.decay) / 20)
    thetas = np.tile(model.minimum, (runs, 1))
    recorded = []
    for _ in range(round(20 * (2.5 + length))):
        for batches in random.randint(len(model.train), size=(stride, runs, batch_size), dtype=np.int32):
            rows = model.train.take(batches, axis=0)
            pull = expit(-(rows @ thetas[:, :, None])).transpose(0, 2, 1) @ rows
            thetas = (1 - lr * model.decay) * thetas + (lr / batch_size) * pull[:, 0]
        recorded.append(thetas)
    return np.concatenate(recorded[50:])
