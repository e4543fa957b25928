def pytest_ignore_collect(collection_path, config):
    """Collecting these slow tests loads five large rulebooks in every worker, which a quick run need not wait for."""
    if collection_path.name == "test_too_many_bones_variants.py" and config.getoption("markexpr") == "not slow":
        return True
    return None
