"""Judging one move: find its strongest rival, then measure the gap between the two.

The gap is measured on new deals. Those that picked the rival flatter it, since the best of several
noisy figures is mostly a lucky one. Each step stops once more deals would hardly change its answer.
"""

from random import Random

from boardroom.bots.search.comparison import Comparison, Lead
from boardroom.bots.steady import steady
from boardroom.wire.analysis import MoveAnalysis, Verdict
from engine import Knowledge, Move

MISTAKE, BLUNDER = 0.05, 0.10
"""The least loss, in chance of winning, that earns each verdict."""

_SLIGHT = 0.02
"""A smaller loss is not worth looking for."""
_CLEAR = 2.5
"""A figure that is this many standard errors from a threshold is clearly on its side of it."""

_SHORTLIST = 8
_TRIALS_A_HEAT, _MOST_DEALS_A_HEAT = 24, 6
_DEALS_A_LOOK = 12
_DEALS_FOR_CHANCES = 16
_MOST_TURNS = 2200
"""The work after which no more deals are tried. It keeps a game of six within its time."""


def judge(known: Knowledge, played: Move, rng: Random, *, chosen: bool = True) -> MoveAnalysis:
    """A move that its player has not `chosen`, as after resigning, gets chances and no verdict."""
    chosen = chosen and known.seat not in known.resigned
    comparison = Comparison(known, rng)
    best, lead = played, Lead(0.0, 0.0)
    if chosen and (rival := _strongest_rival(comparison, known, played)):
        measured = _measure(comparison, rival, played)
        if _is_above(measured, 0.0):
            best, lead = rival, measured
    while comparison.deals(played) < _DEALS_FOR_CHANCES:
        comparison.try_on_a_new_deal([played])

    order, chances = known.view.turn_order, comparison.chances_after(played)
    mover = order.index(known.seat)
    by_seat = [chances[order.index(seat) - mover] for seat in range(len(order))]
    lead = lead._replace(mean=round(lead.mean, 4))
    return MoveAnalysis(
        move_number=known.view.move_number,
        seat=known.seat,
        chances=tuple([round(chance, 4) for chance in by_seat]),
        best=best if lead.mean else played,
        loss=lead.mean,
        verdict=verdict_on(lead),
    )


def verdict_on(loss: Lead) -> Verdict | None:
    """The loss must reach the verdict's threshold, and be clearly above the next lower one."""
    if loss.mean >= BLUNDER and _is_above(loss, MISTAKE):
        return "blunder"
    if loss.mean >= MISTAKE and _is_above(loss, _SLIGHT):
        return "mistake"
    return None


def _strongest_rival(comparison: Comparison, known: Knowledge, played: Move) -> Move | None:
    """Each heat drops the worse half, and any move that can hardly beat the one played."""
    certain = list(dict.fromkeys([played, steady(known)]))
    rivals = comparison.shortlist(certain, _SHORTLIST)[1:]
    while rivals:
        for _ in range(min(_TRIALS_A_HEAT // (1 + len(rivals)), _MOST_DEALS_A_HEAT)):
            comparison.try_on_a_new_deal([played, *rivals])
        leads = {rival: comparison.lead(rival, played) for rival in rivals}
        rivals = sorted(rivals, key=leads.__getitem__, reverse=True)[: len(rivals) // 2 or 1]
        rivals = [rival for rival in rivals if not _is_below(leads[rival], _SLIGHT)]
        if len(rivals) == 1:
            return rivals[0]
    return None


def _measure(comparison: Comparison, rival: Move, played: Move) -> Lead:
    since = comparison.deals(played)
    while True:
        for _ in range(_DEALS_A_LOOK):
            comparison.try_on_a_new_deal([played, rival])
        lead = comparison.lead(rival, played, since)
        if _is_settled(lead) or comparison.turns >= _MOST_TURNS:
            return lead


def _is_settled(loss: Lead) -> bool:
    if _is_above(loss, MISTAKE):
        return loss.mean >= BLUNDER or _is_below(loss, BLUNDER)
    return loss.mean < _SLIGHT or _is_below(loss, MISTAKE)


def _is_above(lead: Lead, line: float) -> bool:
    return lead.mean - _CLEAR * lead.error > line


def _is_below(lead: Lead, line: float) -> bool:
    return lead.mean + _CLEAR * lead.error < line
