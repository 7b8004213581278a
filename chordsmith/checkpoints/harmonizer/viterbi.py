"""The best path through a table of scores, where a choice either stays or changes at each step."""

import numpy as np

from .arrays import Floats, Integers


def _runner_up(totals: Floats, leader: int) -> int:
    """The best choice but the leader, or the leader if there is no other."""
    others = totals.copy()
    others[leader] = -np.inf
    return int(others.argmax())


def _with_free_moves(scores: Floats, gains: list[float]) -> list[int]:
    """Where all moves are worth the same, a change comes from the best other choice so far."""
    totals = scores.astype(np.float64)  # row by row, of the best path that ends at each choice
    leaders = []
    for before, row, gain in zip(totals, totals[1:], gains[1:], strict=False):
        leader = int(before.argmax())
        reached = np.maximum(before, before[leader] + gain)
        if gain > 0:  # the leader cannot earn it by changing to itself
            reached[leader] = max(before[leader], before[_runner_up(before, leader)] + gain)
        row += reached
        leaders.append(leader)

    path = [int(totals[-1].argmax())]
    for step in range(len(totals) - 1, 0, -1):
        before, choice, source = totals[step - 1], path[-1], leaders[step - 1]
        if source == choice and gains[step] > 0:
            source = _runner_up(before, choice)
        stays = before[choice] >= before[source] + gains[step]
        path.append(choice if stays else source)
    return path[::-1]


def _with_scored_moves(scores: Floats, gains: list[float], moves: Floats) -> list[int]:
    choices = np.arange(scores.shape[1])
    moves = np.where(np.eye(len(choices), dtype=bool), -np.inf, moves)
    best, sources = scores[0].astype(np.float64), []
    for step in range(1, len(scores)):
        moved = best[:, None] + moves
        source = moved.argmax(0)
        by_changing = moved[source, choices] + gains[step]
        sources.append(np.where(best >= by_changing, choices, source))
        best = np.maximum(best, by_changing) + scores[step]
    path = [int(best.argmax())]
    for source in reversed(sources):
        path.append(int(source[path[-1]]))
    return path[::-1]


def viterbi(scores: Floats, change: Floats, stay: Floats, moves: Floats | None = None) -> Integers:
    """
    Args:
        scores: (steps, choices)
        change: (steps,); what it adds to choose differently than at the step before.
        stay: (steps,); what it adds to choose the same.
        moves: (choices, choices); what a change adds besides, from one choice to another.
    """
    gains = (change.astype(np.float64) - stay).tolist()  # of changing over staying
    if moves is None:
        return np.array(_with_free_moves(scores, gains))
    return np.array(_with_scored_moves(scores, gains, moves))
