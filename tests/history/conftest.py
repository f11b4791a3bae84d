import pytest

from support.quick import QuickWorld


@pytest.fixture
def quick(home):
    world = QuickWorld(home)
    world.init_git()
    return world
