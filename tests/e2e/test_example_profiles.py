"""The example profiles tune, at sizes that leave a remainder."""

import pytest


@pytest.mark.parametrize(
    "name, size, check",
    [
        ("reduction", "10007", "verified"),
        ("histogram", "10007", "verified"),
        ("matmul", "37x21", "verified"),
        ("stencil", "13x11x7", "consistent"),
        ("particles", "1009", "verified"),
    ],
)
def test_an_example_tunes_and_is_checked(wgtune, root, name, size, check):
    path = root / f"examples/profiles/{name}.json"
    done = wgtune.json("tune", path, "--size", size, "--effort", "quick", "--max-evaluations", 3)
    assert [(result["name"], result["check"]) for result in done] == [(name, check)]
