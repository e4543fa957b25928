"""Simulates on both back ends."""

from rulebones.interpreter.playtest.simulation import Setup, Simulation


def agreed(source, games, seed=1, **settings):
    """Checks that both give the same report, games and errors. Gives the native run."""
    results = []
    for engine in "python", "native":
        rows = []
        run = Simulation(Setup(source, seed=seed, **settings), games, rows.append, engine=engine)
        run.run()
        report = run.report()
        assert report.pop("engine") == engine and report.pop("seconds") > 0
        results.append((report, rows, run.failures.examples))
    assert results[0] == results[1]
    return run


def agreed_natively(source, games, **settings):
    """The same, where no game but one with a rule error may be left to Python."""
    run = agreed(source, games, **settings)
    assert run.handed_over == run.failures.errors
    return run
