import pytest

from recall_memory.history.condense import relative


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        (r"Q:\shop\api\Cart.py", r"Q:\shop"),
        (r"Q:\shop\api\Cart.py", r"q:\shop"),
        (r"q:\SHOP\api\Cart.py", r"Q:\shop"),
        ("Q:/shop/api/Cart.py", r"Q:\shop"),
        (r"Q:\shop\api\Cart.py", "Q:/shop"),
        (r"Q:\api\Cart.py", "Q:\\"),
        (r"\\?\Q:\shop\api\Cart.py", r"\\?\Q:\shop"),
    ],
)
def test_a_windows_path_is_the_projects_however_it_is_spelt(path, folder):
    assert relative(path, folder) == "api/Cart.py"


@pytest.mark.parametrize(
    ("path", "folder"),
    [
        (r"Q:\shop2\cart.py", r"Q:\shop"),
        (r"R:\shop\cart.py", r"Q:\shop"),
        ("/srv/Shop/cart.py", "/srv/shop"),
    ],
)
def test_a_path_outside_the_project_stays_as_it_is(path, folder):
    assert relative(path, folder) == path
