import pytest

from rulebones.grammar.source import NOWHERE
from rulebones.interpreter import ir
from rulebones.interpreter.ir import low
from rulebones.interpreter.ir.lowering.building import At


@pytest.fixture
def at():
    return At(NOWHERE)


@pytest.fixture
def number():
    """A variable that may hold `none`."""
    return low.Variable(ir.NUMBER)


@pytest.fixture
def found():
    """Lists the nodes of one class in a block."""
    return lambda sort, body: [node for node in ir.walk(*body) if isinstance(node, sort)]
