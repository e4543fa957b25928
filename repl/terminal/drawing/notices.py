"""How each of a session's notices is worded and styled."""

from typing import assert_never

from ....interpreter.session.records import updates
from ....interpreter.session.records.explanations import TraceLine
from .explanations import place, stop_reason, traced
from .layout import styled
from .news import news
from .screen import Screen

_LONGEST_LIST = 200


def show_notice(screen: Screen, notice: updates.Notice) -> None:
    match notice:
        case updates.News():
            screen.show_wrapped(news(notice.lines))
        case TraceLine():
            screen.show_wrapped([traced(notice)])
        case updates.Watched():
            change = notice.new if notice.old is None else f"{notice.old} → {notice.new}"
            screen.show_wrapped([styled(f"watch {notice.expression}: {change}", "magenta") + place(notice.citation)])
        case updates.Stopped():
            screen.show_wrapped(line for reason in notice.reasons for line in stop_reason(reason))
        case updates.ScenarioFailed():
            screen.quote(notice.message, "red")
            screen.say("Paused at the failure, where `eval`, `why` and `where` work.", "dim")
        case updates.StepFailed():
            screen.quote(notice.message, "red")
        case updates.TooManyDecisions():
            screen.say(f"Play is held after {notice.count:,} decisions in a row that no person made.", "red")
        case updates.AnswerRefused():
            dropped = f" What followed it was not taken: {_listed(notice.dropped)}." if notice.dropped else ""
            instead = "roll it" if notice.sort == "roll" else "draw"
            screen.say(f"{notice.reason}{dropped} Enter alone lets the computer {instead}.", "red")
        case updates.UnusedAnswers():
            screen.say(
                f"No {'die' if notice.sort == 'roll' else 'card'} was left for: {_listed(notice.answers)}", "red"
            )
        case updates.CardNotTurnedUp():
            screen.say(f"By the rules, {notice.card} is not turned up here.", "yellow")
        case updates.Undone():
            marked = " (marked in the log, since something had been revealed)" * notice.marked
            screen.say(f"Undone: {notice.step}{marked}", "magenta")
        case _:
            assert_never(notice)


def _listed(answers: tuple[str, ...]) -> str:
    return ", ".join(answers)[:_LONGEST_LIST]
