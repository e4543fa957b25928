import shutil

import pytest


@pytest.fixture(scope="session")
def npm():
    return shutil.which("npm") or pytest.skip("needs npm, which comes with Node.js")
