"""Prints the report of `bones tune`."""

from collections.abc import Sequence

from ....interpreter.playtest.balance.tuning.reports import ChecksReport, SettingReport, TuningReport
from ....interpreter.playtest.balance.tuning.wording import bots_text, figure_text, settings_text, target_text
from ....interpreter.playtest.plurals import counted
from ....interpreter.playtest.quoting import shell_word
from .formatting import caveats, percent, say, table, written

MOST_LISTED = 5
_PROBLEMS = {
    "load": "does not load",
    "error": "meets a rule error",
    "unfinished": "does not end",
    "invariant": "breaks an invariant",
}


def draw(report: TuningReport) -> None:
    engine = "natively" if report["engine"] == "native" else "in Python"
    say(f"{report['title']}, {bots_text(report)}: seed {report['seed']}, {report['seconds']:.2f} s {engine}")
    for name, target in report["targets"].items():
        meaning = " (the players' win rate)" if report["co_operative"] else " (seat 1's win share)"
        say(f"Target: {name}{meaning * target['wins']} {target_text(target)}")
    caveats(report)
    say(f"\n{_verdict(report)}")
    say(_coverage(report))
    _draw_table(report)
    _warn_of_draws(report)
    if (answer := report["answer"]) and (checks := report["checks"]):
        _draw_answer(report, answer, checks)
    _draw_problems(report)
    if report["out"]:
        say(f"\nThe variant is in {report['out']}. To run all its checks: bones test {shell_word(report['out'])}")
    elif report["met"]:
        say("\nTo write it as a variant, give --out FILE.")


def _verdict(report: TuningReport) -> str:
    targets = "the target" + "s" * (len(report["targets"]) > 1)
    if not (answer := report["answer"]):
        nearest = f" The nearest is {settings_text(report['settings'])}." if report["nearest"] else ""
        sound = " without breaking the game" * bool(report["problems"])
        return f"No setting {'meets' if report['complete'] else 'was found that meets'} {targets}{sound}.{nearest}"
    if not answer["steps"]:
        return f"The rules already meet {targets}, with {settings_text(answer['settings'])}."
    found = "that meets" if report["complete"] else "that was found to meet"
    steps = counted(answer["steps"], "step")
    return f"The smallest change {found} {targets} is {settings_text(answer['settings'])} ({steps})."


def _coverage(report: TuningReport) -> str:
    what = "smaller change" if report["met"] else "setting"
    played = f"The search played {report['tried']:,} of {counted(report['space'], 'setting')}"
    played += f" in {counted(report['games'], 'game')}."
    if report["complete"]:
        return played if report["answer"] and not report["answer"]["steps"] else f"Every {what} was tried. {played}"
    below = report["tried_below"] or 0
    reach = f", only all those of fewer than {below:,} steps and some others" * (below > 1)
    budget = f" Its --budget was {counted(report['budget'], 'game')}." * (not report["interrupted"])
    return f"Not every {what} was tried{reach}.\n{played}{budget}"


def _draw_table(report: TuningReport) -> None:
    edges = [each for each in report["edges"] if each not in report["nearest"]]
    unconfirmed = [each for each in report["unconfirmed"] if each not in report["nearest"]]
    groups: dict[str, Sequence[SettingReport | None]] = {
        "Before": [report["before"]],
        "Answer": [report["answer"]],
        "Nearest": report["nearest"],
        "Passed over": edges[:MOST_LISTED],
        "Not confirmed": unconfirmed[:MOST_LISTED],
    }
    listed = [(label, each) for label, group in groups.items() for each in group if each]
    if not listed:
        return
    rows = [
        [
            label,
            *map(written, each["settings"].values()),
            f"{each['steps']:,}",
            f"{each['games']:,}",
            *(figure_text(each["figures"][name], target) for name, target in report["targets"].items()),
            "on the edge" * (_is_on_edge(each) if label == "Answer" else label != "Before" and each in report["edges"]),
        ]
        for label, each in listed
    ]
    heads = ["", *listed[0][1]["settings"], "Steps", "Games", *report["targets"], ""]
    table(heads, rows, left=(0, len(heads) - 1))
    say(f"\nThe ranges in brackets are {1 - report['level']:.1%} intervals.")
    if report["edges"]:
        count = len(report["edges"])
        say(
            f"{counted(count, 'setting')} that missed {'is' if count == 1 else 'are'} too close to the edge to rule "
            "out. A larger --games would tell better."
        )
    if report["unconfirmed"]:
        say(f"{counted(len(report['unconfirmed']), 'setting')} passed the search by luck, and missed on fresh seeds.")


def _warn_of_draws(report: TuningReport) -> None:
    setting = report["answer"] or report["before"]
    if report["co_operative"] or not any(target["wins"] for target in report["targets"].values()):
        return
    if setting and setting["no_winner"]:
        even = percent((1 - setting["no_winner"]) / report["players"])
        unwon = percent(setting["no_winner"])
        say(f"Warning: with {settings_text(setting['settings'])}, nobody wins {unwon} of the games.")
        say(f"They count as lost for every seat, so the seats are even when wins is {even}.")


def _is_on_edge(setting: SettingReport) -> bool:
    return any(figure["edge"] for figure in setting["figures"].values())


def _draw_answer(report: TuningReport, answer: SettingReport, checks: ChecksReport) -> None:
    say("The answer's figures come from seeds that the search did not use.")
    for name, figure in answer["figures"].items():
        if figure["edge"]:
            say(f"{name} is on the edge of its target, and may truly be just outside it.")
        if figure["unseen_amount"] is not None:
            amount = f"{figure['unseen_amount']:,}"
            say(f"The rules could add {amount} to {name}, and no game showed that. If it can happen, the mean is off.")
    games = counted(checks["games"], "test game")
    say(
        f"No invariant broke in {games}."
        if checks["invariants"]
        else f"The rules have no invariant. No error came in {games}."
    )
    if checks["unreached"]:
        say(f"These `possible` lines never came true in them: {', '.join(checks['unreached'])}.")
    for warning in checks["warnings"][:MOST_LISTED]:
        say(f"Warning: {warning}")


def _draw_problems(report: TuningReport) -> None:
    problems = report["problems"]
    if problems:
        say()
    for each in problems[: 2 * MOST_LISTED]:
        first_line = each["message"].partition("\n")[0]
        say(f"{settings_text(each['settings'])} {_PROBLEMS[each['sort']]}: {first_line}")
    if len(problems) > 2 * MOST_LISTED:
        say(f"--json lists {counted(len(problems) - 2 * MOST_LISTED, 'more setting')} that broke the game.")
